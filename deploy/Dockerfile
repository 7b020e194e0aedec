# From the repository's root: docker build -f deploy/Dockerfile -t gramline .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -pl server -am package \
 && mkdir /opt/gramline \
 && tar -xzf server/target/gramline-*.tar.gz -C /opt/gramline --strip-components 1

FROM eclipse-temurin:25-jdk
COPY --from=build /opt/gramline /opt/gramline
RUN install -d -o 10001 -g 10001 /data
USER 10001:10001
WORKDIR /data
VOLUME /data
# Beyond loopback the server starts only with tokens. Half of the memory is left for RocksDB, buffers and the JVM itself.
ENV PATH=/opt/gramline/bin:$PATH \
    GRAMLINE_BIND=0.0.0.0 \
    GRAMLINE_DATA_DIR=/data \
    GRAMLINE_JAVA_OPTS=-XX:MaxRAMPercentage=50
EXPOSE 8000 8001
HEALTHCHECK --interval=10s --start-period=5m \
  CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${GRAMLINE_HTTP_PORT:-8000} && printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '\"ready\":true' <&3"]
ENTRYPOINT ["gramline"]
CMD ["serve"]
