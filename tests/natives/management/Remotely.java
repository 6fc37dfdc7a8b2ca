import java.lang.management.*;
import java.util.Map;
import javax.management.remote.*;

/** Connects to its own JMX agent, as JConsole would, with the password and then with another. */
public class Remotely {
    public static void main(String[] args) throws Exception {
        String port = System.getProperty("com.sun.management.jmxremote.port");
        JMXServiceURL url = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi");
        for (String password : args) {
            Map<String, ?> login = Map.of(JMXConnector.CREDENTIALS, new String[] {"monitorRole", password});
            try (JMXConnector connector = JMXConnectorFactory.connect(url, login)) {
                var runtime = ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), RuntimeMXBean.class);
                System.out.println(runtime.getVmVendor());
            } catch (SecurityException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
