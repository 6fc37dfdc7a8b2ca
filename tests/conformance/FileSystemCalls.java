// flags: -Xmx32m
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;

public class FileSystemCalls extends Attempts {
    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(FOLDER.resolve("a"), "0123456789"), sub = Files.createDirectory(FOLDER.resolve("sub"));
        Path missing = FOLDER.resolve("missing"), link = Files.createSymbolicLink(sub.resolve("link"), Path.of("../a"));
        show("missing", () -> Files.size(missing));
        show("exists", () -> Files.createFile(file));
        attempt("not empty", () -> Files.delete(sub));
        show("not a folder", () -> Files.list(file));
        show("not a link", () -> Files.readSymbolicLink(file));
        show("a folder", () -> Files.readAllBytes(sub));
        show("tests", () -> List.of(Files.exists(missing), Files.isRegularFile(link), Files.isDirectory(sub), Files.isReadable(file), Files.isExecutable(file), Files.isSameFile(link, file)));
        show("link", () -> List.of(Files.readSymbolicLink(link), link.toRealPath(), Files.getAttribute(Files.createLink(FOLDER.resolve("hard"), file), "unix:nlink")));
        FileTime time = FileTime.from(Instant.ofEpochSecond(1_000_000_000, 123_456_000));
        Files.setLastModifiedTime(file, time);
        Files.getFileAttributeView(link, BasicFileAttributeView.class, NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(5000), null, null);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        Path copy = Files.move(Files.copy(file, sub.resolve("c"), StandardCopyOption.COPY_ATTRIBUTES), sub.resolve("d"), StandardCopyOption.ATOMIC_MOVE);
        show("copy", () -> Files.readString(copy) + new TreeMap<>(Files.readAttributes(copy, "unix:mode,size,lastModifiedTime,owner,group,uid,rdev")));
        show("link's time", () -> Files.getLastModifiedTime(link, NOFOLLOW_LINKS));
        show("copy of /proc", () -> Files.size(Files.copy(Path.of("/proc/version"), FOLDER.resolve("version"))) > 0);
        var accounts = FileSystems.getDefault().getUserPrincipalLookupService();
        show("owner", () -> Files.setOwner(file, accounts.lookupPrincipalByName(Files.getOwner(file).getName())));
        show("nobody", () -> accounts.lookupPrincipalByGroupName("no such group"));
        show("extended", () -> {
            var view = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
            view.write("k", ByteBuffer.wrap(new byte[3]));
            var seen = List.of(view.list(), view.size("k"));
            view.delete("k");
            return seen;
        });
        show("store", () -> { var store = Files.getFileStore(file); return store + " " + store.type() + " " + store.getBlockSize(); });
        show("walk", () -> Files.walk(FOLDER).sorted().toList());
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(sub)) {
            stream.move(Path.of("d"), stream, Path.of("e"));
            show("secure", () -> stream.getFileAttributeView(Path.of("e"), BasicFileAttributeView.class).readAttributes().size());
            stream.deleteFile(Path.of("e"));
        }

        try (var channel = FileChannel.open(file, READ, WRITE); var other = FileChannel.open(sub.resolve("t"), CREATE, READ, WRITE)) {
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(20)};
            show("scatter", () -> List.of(channel.read(parts), channel.read(parts), channel.position(), channel.read(ByteBuffer.allocate(4), 8)));
            show("gather", () -> List.of(channel.write(new ByteBuffer[] {parts[1].flip(), parts[0].flip()}), channel.write(ByteBuffer.wrap("xy".getBytes()), 1), channel.truncate(15).size()));
            MappedByteBuffer shared = channel.map(FileChannel.MapMode.READ_WRITE, 4, 14), own = channel.map(FileChannel.MapMode.PRIVATE, 0, 4);
            own.put(0, (byte) 'P'); shared.put(11, "END".getBytes()); shared.force(); channel.force(false);
            show("mapped", () -> Files.readString(file) + shared.load().isLoaded() + (char) own.get(0));
            show("transfer", () -> List.of(channel.transferTo(2, 5, other), other.transferFrom(channel.position(15), 5, 99), Files.readString(sub.resolve("t"))));
            try (FileLock lock = channel.lock(0, 5, false)) { show("overlap", channel::tryLock); show("beside", () -> channel.tryLock(5, 1, true).isShared()); }
        }
        try (var channel = AsynchronousFileChannel.open(file)) { show("asynchronous", channel.read(ByteBuffer.allocate(99), 3)::get); }

        WatchService watcher = FileSystems.getDefault().newWatchService();
        sub.register(watcher, ENTRY_CREATE, ENTRY_DELETE);
        showReleased("watch", () -> { var event = watcher.take().pollEvents().get(0); return event.kind() + " " + event.context(); }, thread -> Files.delete(link));
        show("watch", () -> missing.register(watcher, ENTRY_CREATE));
        showReleased("watch", watcher::take, thread -> watcher.close());
    }
}
