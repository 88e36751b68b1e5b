package archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.concurrent.Executors;

final class Api {
    private final ReportStore store;
    private final Metrics metrics = new Metrics();

    private Api(ReportStore store) {
        this.store = store;
    }

    static HttpServer start(ReportStore store, int port, int threads) throws IOException {
        Api api = new Api(store);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 64);
        server.createContext("/reports", api::handle);
        server.createContext("/metrics", exchange -> send(exchange, 200, api.metrics.render().getBytes(UTF_8)));
        server.setExecutor(Executors.newFixedThreadPool(threads));
        server.start();
        return server;
    }

    private void handle(HttpExchange exchange) throws IOException {
        long started = System.nanoTime();
        String lab = exchange.getRequestHeaders().getFirst("X-Lab");
        String route = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
        try {
            if (route.equals("POST /reports")) {
                upload(exchange, lab);
            } else if (route.startsWith("GET /reports/")) {
                download(exchange, new ReportId(lab, route.substring("GET /reports/".length())));
            } else {
                send(exchange, 404, new byte[0]);
            }
        } catch (IllegalArgumentException e) {
            send(exchange, 400, e.getMessage().getBytes(UTF_8));
        } catch (NoSuchFileException e) {
            send(exchange, 404, new byte[0]);
        } catch (IOException e) {
            metrics.error();
            System.err.println(route + ": " + e);
            send(exchange, 500, new byte[0]);
        } finally {
            metrics.request(System.nanoTime() - started);
        }
    }

    private void upload(HttpExchange exchange, String lab) throws IOException {
        byte[] content = exchange.getRequestBody().readNBytes(Frame.MAX_CONTENT_BYTES + 1);
        if (content.length > Frame.MAX_CONTENT_BYTES) {
            send(exchange, 413, new byte[0]);
            return;
        }
        send(exchange, 201, store.put(lab, content).digest().getBytes(UTF_8));
    }

    private void download(HttpExchange exchange, ReportId id) throws IOException {
        byte[] content = store.get(id);
        var headers = exchange.getResponseHeaders();
        headers.set("Content-Type", "application/octet-stream");
        headers.set("ETag", '"' + id.digest() + '"');
        Range range = Range.parse(exchange.getRequestHeaders().getFirst("Range"), content.length).orElse(null);
        if (range == null) {
            send(exchange, 200, content);
        } else if (range.satisfiable()) {
            headers.set("Content-Range", "bytes " + range.start() + "-" + (range.end() - 1) + "/" + content.length);
            send(exchange, 206, Arrays.copyOfRange(content, range.start(), range.end()));
        } else {
            headers.set("Content-Range", "bytes */" + content.length);
            send(exchange, 416, new byte[0]);
        }
    }

    private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            if (body.length > 0) {
                exchange.getResponseBody().write(body);
            }
        }
    }
}
