package io.gramline.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.EventSet;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Kills a node in the middle of a method, which a debugger stops it in. The product needs no hook for this. */
final class Breakpoint {
    private final int port = Node.freePort();

    Breakpoint() throws IOException {}

    String javaOption() {
        return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:" + port;
    }

    /** Kills the node when it next reaches a random line of the method, and returns that line. */
    String kill(Node node, Class<?> type, String method, Random random) throws Exception {
        AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketAttach"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("hostname").setValue("127.0.0.1");
        arguments.get("port").setValue(Integer.toString(port));
        VirtualMachine machine = connector.attach(arguments);
        List<Location> lines = await().atMost(Node.PATIENCE)
                .until(
                        () -> machine.classesByName(type.getName()),
                        found -> !found.isEmpty() && found.get(0).isPrepared())
                .get(0)
                .methodsByName(method)
                .get(0)
                .allLineLocations();
        // A line in a branch may never be reached, so every later one stops the node too.
        for (Location line : lines.subList(random.nextInt(lines.size()), lines.size())) {
            machine.eventRequestManager().createBreakpointRequest(line).enable();
        }
        while (true) {
            EventSet events = machine.eventQueue().remove(Node.PATIENCE.toMillis());
            assertThat(events).as("the node reaches " + method).isNotNull();
            if (events.eventIterator().next() instanceof BreakpointEvent stop) {
                String where = stop.location().toString();
                node.kill();
                return where;
            }
            events.resume();
        }
    }
}
