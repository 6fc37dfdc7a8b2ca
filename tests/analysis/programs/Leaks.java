import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.*;

/** Leaks that Java programmers meet. args[0] names the method to run until the heap is full. */
public class Leaks {
    static final class Item implements Comparable<Item> {
        static int made;
        final int number = made++;
        final byte[] payload = new byte[400];
        final List<String> tags = new ArrayList<>(List.of("tag" + number));

        @Override public int compareTo(Item other) { return Integer.compare(number, other.number); }
    }

    static final List<Item> LINKED = new LinkedList<>();
    static void linkedList() { for (;;) LINKED.add(new Item()); }

    static final Map<Integer, Item> ORDERED = new LinkedHashMap<>(16, 0.75f, true);
    static void linkedHashMap() { for (int i = 0; ; i++) ORDERED.put(i, new Item()); }

    static final Set<Item> SORTED = Collections.synchronizedSet(new TreeSet<>());
    static void wrappedTreeSet() { for (;;) SORTED.add(new Item()); }

    static final Map<Integer, Item> SKIP = new ConcurrentSkipListMap<>();
    static void skipList() { for (int i = 0; ; i++) SKIP.put(i, new Item()); }

    static final Map<String, List<Item>> BY_KEY = new ConcurrentHashMap<>();
    static void multimap() { for (int i = 0; ; i++) BY_KEY.computeIfAbsent("k" + i % 5, k -> new ArrayList<>()).add(new Item()); }

    static final Map<Integer, Item> BY_NUMBER = new HashMap<>();
    static final Map<String, Item> BY_NAME = new HashMap<>();
    static void twoIndexes() {
        for (;;) {
            Item item = new Item();
            BY_NUMBER.put(item.number, item);
            BY_NAME.put("n" + item.number, item);
        }
    }

    static final class Image { final int[] pixels = new int[700_000]; }
    static final List<Image> IMAGES = new ArrayList<>();
    static void fewLargeElements() { for (;;) IMAGES.add(new Image()); }

    static final class Session {
        final List<Item> cart = new ArrayList<>();
        Session() { for (int i = 0; i < 200; i++) cart.add(new Item()); }
    }
    static final Map<Integer, Session> SESSIONS = new HashMap<>();
    static void elementsWithCollections() { for (int i = 0; ; i++) SESSIONS.put(i, new Session()); }

    static final class Tenant { final Deque<Item> history = new ArrayDeque<>(); }
    static final Map<String, Tenant> TENANTS = new HashMap<>();
    static void fewTenants() { for (int i = 0; ; i++) TENANTS.computeIfAbsent("t" + i % 4, k -> new Tenant()).history.add(new Item()); }

    static final class Auditor { final Queue<Item> trail = new ConcurrentLinkedQueue<>(); }
    static final Map<String, Object> BEANS = new HashMap<>();
    static void beanInContainer() {
        for (int i = 0; i < 500; i++) BEANS.put("bean" + i, new Item());
        BEANS.put("auditor", new Auditor());
        for (;;) ((Auditor) BEANS.get("auditor")).trail.add(new Item());
    }

    record Edit(Edit previous, Item item) {}
    static final class Editor { Edit undo; }
    static void ownLinkedList() {
        Editor editor = new Editor();
        for (;;) editor.undo = new Edit(editor.undo, new Item());
    }

    static final class Branch { Branch left, right; final Item item = new Item(); }
    static Branch tree = new Branch();
    static void ownTree() {
        for (Random random = new Random(1); ; ) {
            for (Branch at = tree; at != null; ) {
                Branch parent = at;
                boolean left = random.nextBoolean();
                at = left ? at.left : at.right;
                if (at == null && left) parent.left = new Branch();
                if (at == null && !left) parent.right = new Branch();
            }
        }
    }

    static final class Stack {
        Object[] slots = new Object[16];
        int size;
        void push(Object value) {
            if (size == slots.length) slots = Arrays.copyOf(slots, size * 2);
            slots[size++] = value;
        }
    }
    static void ownArray() { for (Stack stack = new Stack(); ; ) stack.push(new Item()); }

    static final StringBuilder LOG = new StringBuilder();
    static void growingText() { for (;;) LOG.append("another line of the log\n"); }

    static final class Recorder { final ByteArrayOutputStream copy = new ByteArrayOutputStream(); }
    static void growingStream() { for (Recorder recorder = new Recorder(); ; ) recorder.copy.writeBytes(new byte[999]); }

    static final class Server {
        final ExecutorService workers = Executors.newSingleThreadExecutor();
        void accept(Item item) { workers.submit(() -> { Thread.sleep(60_000); return item; }); }
    }
    static void executorBacklog() { for (Server server = new Server(); ; ) server.accept(new Item()); }

    static final ScheduledExecutorService TIMEOUTS = Executors.newScheduledThreadPool(1);
    static void pendingTimeouts() { for (;;) TIMEOUTS.schedule(new Item()::hashCode, 1, TimeUnit.DAYS); }

    static final class Reminder extends TimerTask {
        final Item item = new Item();
        @Override public void run() {}
    }
    static final Timer TIMER = new Timer(true);
    static void timerTasks() { for (;;) TIMER.schedule(new Reminder(), 9_999_999); }

    record Wrapper(Item key) {}
    static final Map<Item, Wrapper> WEAK = new WeakHashMap<>();
    static void valuePinsWeakKey() { for (;;) { Item item = new Item(); WEAK.put(item, new Wrapper(item)); } }

    static void deleteOnExit() { for (int i = 0; ; i++) new File("absent-" + "x".repeat(200) + i).deleteOnExit(); }

    static final class Collector extends Handler {
        final List<LogRecord> records = new ArrayList<>();
        @Override public void publish(LogRecord record) { records.add(record); }
        @Override public void flush() {}
        @Override public void close() {}
    }
    static void logHandler() {
        Logger root = Logger.getLogger("");
        root.removeHandler(root.getHandlers()[0]);
        root.addHandler(new Collector());
        for (int i = 0; ; i++) root.log(new LogRecord(Level.SEVERE, "x".repeat(300) + i));
    }

    static final class Worker extends Thread {
        final List<Item> seen = Collections.synchronizedList(new ArrayList<>());
        @Override public void run() { for (;;) java.util.concurrent.locks.LockSupport.park(); }
    }
    static void spreadOverThreads() {
        Worker[] workers = new Worker[40];
        for (int i = 0; i < workers.length; i++) (workers[i] = new Worker()).start();
        for (int i = 0; ; i++) workers[i % workers.length].seen.add(new Item());
    }

    static final class Tracer { final ThreadLocal<Deque<Item>> open = ThreadLocal.withInitial(ArrayDeque::new); }
    static final Tracer TRACER = new Tracer();
    static void threadLocalOfAnObject() { for (;;) TRACER.open.get().add(new Item()); }

    static final class Parser {
        final ThreadLocal<Parser> current = new ThreadLocal<>();
        final Item item = new Item();
    }
    static void threadLocalForEachObject() { for (;;) { Parser parser = new Parser(); parser.current.set(parser); } }

    static final CompletableFuture<Void> SHUTDOWN = new CompletableFuture<>();
    static void callbacksOnAFuture() { for (;;) SHUTDOWN.thenRun(new Item()::hashCode); }

    final class Listener implements Runnable { @Override public void run() {} }
    final byte[] screen = new byte[5_000];
    static final AtomicReference<List<Runnable>> LISTENERS = new AtomicReference<>(new CopyOnWriteArrayList<>());
    static void innerClassListeners() { for (;;) LISTENERS.get().add(new Leaks().new Listener()); }

    static final class Plugin extends ClassLoader { final byte[] jar = new byte[100_000]; }
    static final List<Object> SERVICES = new ArrayList<>();
    static void classLoaders() {
        for (;;) SERVICES.add(Proxy.newProxyInstance(new Plugin(), new Class<?>[] {Runnable.class}, (p, m, a) -> null));
    }

    static final class Handle {
        final byte[] buffer = new byte[5_000];
        @SuppressWarnings("deprecation") @Override protected void finalize() throws Exception { Thread.sleep(60_000); }
    }
    static void slowFinalizer() { for (;;) new Handle(); }

    static final class Snapshot {
        final Snapshot previous = latest;
        final List<String> rows = new ArrayList<>();
        Snapshot() { for (int i = 0; i < 3_000; i++) rows.add("row" + i); }
    }
    static Snapshot latest;
    static void chainOfHeavyLinks() { for (;;) latest = new Snapshot(); }

    record Filter(Filter next, Auditor last) {}
    static Filter filters = new Filter(null, new Auditor());
    static void behindManyWrappers() {
        Auditor auditor = filters.last();
        for (int i = 0; i < 12; i++) filters = new Filter(filters, null);
        for (;;) auditor.trail.add(new Item());
    }

    static final class Cache extends LinkedHashMap<Object, Item> {
        @Override protected boolean removeEldestEntry(Map.Entry<Object, Item> eldest) { return size() > 1 << 30; }
    }
    static final Map<Object, Item> CACHE = Collections.synchronizedMap(new Cache());
    static void subclassOfAMap() { for (;;) CACHE.put(new Object(), new Item()); }

    static final class Ping { Pong next; final Item item = new Item(); }
    static final class Pong { Ping next; }
    static Ping rally = new Ping();
    static void alternatingLinks() { for (Ping at = rally; ; ) at = (at.next = new Pong()).next = new Ping(); }

    enum Registry {
        INSTANCE;
        final Map<Class<?>, Set<Object>> byType = new IdentityHashMap<>();
    }
    static void enumSingleton() { for (;;) Registry.INSTANCE.byType.computeIfAbsent(Item.class, k -> new HashSet<>()).add(new Item()); }

    static void shutdownHooks() { for (;;) Runtime.getRuntime().addShutdownHook(new Thread(new Item()::hashCode)); }

    static void throughAnAlias() { for (List<Item> alias = LINKED; ; ) alias.add(new Item()); }

    static void whileIterating() {
        for (int i = 0; i < 20_000; i++) LINKED.add(new Item());
        for (ListIterator<Item> at = LINKED.listIterator(10_000); ; ) at.add(new Item());
    }

    static void waitWithBuffer(Semaphore started) {
        byte[] buffer = new byte[50_000];
        started.release();
        new Semaphore(0).acquireUninterruptibly(buffer.length);
        java.lang.ref.Reference.reachabilityFence(buffer);
    }
    static void virtualThreads() throws Exception { // by reflection, so that JDK 17 compiles it
        Semaphore started = new Semaphore(0);
        for (var start = Thread.class.getMethod("startVirtualThread", Runnable.class); ; started.acquire()) {
            start.invoke(null, (Runnable) () -> waitWithBuffer(started));
        }
    }

    public static void main(String[] args) throws Exception { Leaks.class.getDeclaredMethod(args[0]).invoke(null); }
}
