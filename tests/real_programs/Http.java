import com.sun.net.httpserver.HttpServer;
import java.net.*;
import java.net.http.*;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** The JDK's server answers both of its clients on the loopback interface. */
public class Http {
    public static void main(String[] args) throws Exception {
        var pool = Executors.newFixedThreadPool(3);
        var server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/echo", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, 0);
            try (var out = exchange.getResponseBody()) { out.write(exchange.getRequestMethod().getBytes()); out.write(body); }
        });
        server.setExecutor(pool);
        server.start();
        URI root = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        var client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        var text = HttpResponse.BodyHandlers.ofString();
        System.out.println(client.send(HttpRequest.newBuilder(root.resolve("/none")).build(), text).statusCode());
        var answers = IntStream.range(0, 6)
            .mapToObj(i -> HttpRequest.newBuilder(root.resolve("/echo")).POST(HttpRequest.BodyPublishers.ofString("x".repeat(i * 40_000))).build())
            .map(request -> client.sendAsync(request, text)).toList();
        for (var answer : answers) System.out.println(answer.get().body().length());
        System.out.println(new String(root.resolve("/echo").toURL().openConnection(Proxy.NO_PROXY).getInputStream().readAllBytes()));
        server.stop(0);
        pool.shutdown();
    }
}
