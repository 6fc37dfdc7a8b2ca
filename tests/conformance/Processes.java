// flags: -Xmx32m
import java.io.File;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.TimeUnit;

public class Processes extends Attempts {
    static ProcessBuilder shell(String script) { return new ProcessBuilder("sh", "-c", script); }

    static String result(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        return new String(process.getInputStream().readAllBytes()).strip() + "|" + new String(process.getErrorStream().readAllBytes()).strip() + "|" + process.waitFor();
    }

    public static void main(String[] args) throws Exception {
        show("streams", () -> result(shell("echo out; echo err >&2; exit 3")));
        show("merged", () -> result(shell("echo out; echo err >&2").redirectErrorStream(true)));
        show("arguments", () -> result(new ProcessBuilder("printf", "[%s]", "", "a b", "")));
        show("folder", () -> result(shell("pwd").directory(FOLDER.toFile())));
        show("signalled", () -> result(shell("kill -USR1 $$")));
        show("descriptors", () -> result(new ProcessBuilder("ls", "/proc/self/fd")));
        show("variables", () -> { var builder = new ProcessBuilder("env"); builder.environment().clear(); builder.environment().put("K", "a=b"); return result(builder); });
        show("inherited", () -> new TreeSet<>(System.getenv().keySet()).hashCode() + " " + result(shell("env | wc -l")));
        show("missing", () -> new ProcessBuilder("no-such-program").start());
        show("missing folder", () -> shell("true").directory(FOLDER.resolve("none").toFile()).start());
        File script = Files.writeString(FOLDER.resolve("script"), "echo bare $1").toFile();
        show("not executable", () -> new ProcessBuilder(script.getPath()).start());
        script.setExecutable(true);
        show("no #!", () -> result(new ProcessBuilder("./script", "x").directory(FOLDER.toFile())));
        File log = FOLDER.resolve("log").toFile();
        shell("cat").redirectInput(script).redirectOutput(ProcessBuilder.Redirect.appendTo(log)).start().waitFor();
        show("redirected", () -> Files.readString(log.toPath()));
        shell("echo inherited").inheritIO().start().waitFor();
        show("pipeline", () -> ProcessBuilder.startPipeline(List.of(shell("echo abc"), new ProcessBuilder("tr", "a-c", "x-z"))).get(1).inputReader().readLine());

        Process cat = new ProcessBuilder("cat").start();
        showReleased("through cat", () -> cat.getInputStream().readAllBytes().length, thread -> { try (var in = cat.getOutputStream()) { in.write(new byte[500_000]); } });
        Process sleep = new ProcessBuilder("sleep", "30").start();
        ProcessHandle handle = sleep.toHandle(), self = ProcessHandle.current();
        show("alive", () -> List.of(sleep.waitFor(20, TimeUnit.MILLISECONDS), handle.isAlive(), handle.parent().get().equals(self), self.descendants().anyMatch(handle::equals), self.children().anyMatch(handle::equals)));
        var info = handle.info();
        show("info", () -> List.of(info.command(), info.commandLine(), List.of(info.arguments().get()), info.user(), info.startInstant().isPresent(), info.totalCpuDuration().isPresent()));
        showReleased("interrupted", sleep::waitFor, Thread::interrupt);
        showReleased("destroyed", sleep.getInputStream()::read, thread -> sleep.destroy());
        show("exit", () -> List.of(sleep.onExit().get().exitValue(), handle.isAlive(), handle.destroy(), new ProcessBuilder("sleep", "30").start().destroyForcibly().waitFor()));
    }
}
