<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.gramline</groupId>
    <artifactId>gramline</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gramline-core</artifactId>
  <description>Kernels, learners, features, tuning and immutable models, as a plain library.</description>

  <dependencies>
    <dependency>
      <groupId>io.gramline</groupId>
      <artifactId>gramline-proto</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-ddense</artifactId>
      <version>0.46.1</version>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-core</artifactId>
      <version>4.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>without-the-vector-module</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>-Xmx1g</argLine>
              <test>AbsorbSolverTest,ExplanationTest,VersionOneTest</test>
              <reportNameSuffix>scalar</reportNameSuffix>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
