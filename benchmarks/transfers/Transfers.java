import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.zip.*;

/** Prints each workload's name, best time in nanoseconds and result. Arguments: FOLDER SECONDS. */
public class Transfers {
    static final int SIZE = 32 << 20;
    static final byte[] BLOCK = new byte[8192];
    static double seconds;

    static void time(String name, Callable<Long> workload) throws Exception {
        long best = Long.MAX_VALUE, result = 0;
        for (long end = System.nanoTime() + (long) (seconds * 1e9), now = System.nanoTime(); now < end; now = System.nanoTime()) {
            result = workload.call();
            best = Math.min(best, System.nanoTime() - now);
        }
        System.out.println(name + " " + best + " " + result);
    }

    static long fill(OutputStream stream, int size, int piece) throws IOException {
        try (stream) { for (int done = 0; done < size; done += piece) stream.write(BLOCK, 0, piece); }
        return size;
    }

    static long drain(InputStream stream) throws IOException {
        try (stream) { return stream.transferTo(OutputStream.nullOutputStream()); }
    }

    static void inBackground(Callable<?> work) { new Thread(new java.util.concurrent.FutureTask<>(work)).start(); }

    public static void main(String[] args) throws Exception {
        File file = new File(args[0], "data");
        seconds = Double.parseDouble(args[1]);
        Random random = new Random(1);
        byte[] text = new byte[2 << 20];
        for (int i = 0; i < text.length; i++) text[i] = (byte) ('a' + random.nextInt(4));

        time("write-80B", () -> fill(new FileOutputStream(file), 1_600_000, 80));
        time("write-8K", () -> fill(new FileOutputStream(file), SIZE, BLOCK.length));
        time("read-8K", () -> drain(new FileInputStream(file)));
        time("channel-4K", () -> {
            ByteBuffer page = ByteBuffer.allocateDirect(4096);
            long total = 0;
            try (var channel = FileChannel.open(file.toPath())) { while (total < SIZE) total += channel.read(page.clear(), total); }
            return total;
        });
        time("attributes", () -> { long total = 0; for (int i = 0; i < 5000; i++) total += Files.size(file.toPath()); return total; });
        time("gzip", () -> {
            try (var out = new GZIPOutputStream(new FileOutputStream(file))) { return new ByteArrayInputStream(text).transferTo(out); }
        });
        time("gunzip", () -> drain(new GZIPInputStream(new BufferedInputStream(new FileInputStream(file)))));
        time("pipe-8K", () -> {
            Pipe pipe = Pipe.open();
            inBackground(() -> fill(Channels.newOutputStream(pipe.sink()), SIZE, BLOCK.length));
            return drain(Channels.newInputStream(pipe.source()));
        });
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Callable<Socket> connect = () -> new Socket(server.getInetAddress(), server.getLocalPort());
            time("socket-8K", () -> {
                inBackground(() -> fill(connect.call().getOutputStream(), SIZE, BLOCK.length));
                return drain(server.accept().getInputStream());
            });
            time("round-trips", () -> {
                inBackground(() -> { try (var echo = connect.call()) { return echo.getInputStream().transferTo(echo.getOutputStream()); } });
                long total = 0;
                try (var socket = server.accept()) {
                    for (int i = 0; i < 2000; i++) { socket.getOutputStream().write(i); total += socket.getInputStream().read(); }
                }
                return total;
            });
        }
    }
}
