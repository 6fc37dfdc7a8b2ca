import static org.junit.Assert.*;

import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.eventbus.*;
import com.google.common.hash.Hashing;
import com.google.common.reflect.TypeToken;
import com.google.common.util.concurrent.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Executors;
import org.junit.*;
import org.junit.rules.TemporaryFolder;

/** JUnit 4 tests, of which one fails on purpose. */
public class GuavaChecks {
    @Rule public TemporaryFolder folder = new TemporaryFolder();

    @Test public void collections() {
        assertEquals("{3=[fig], 4=[pear, plum]}", Multimaps.index(ImmutableSortedSet.of("plum", "fig", "pear"), String::length).toString());
    }

    @Test public void cache() throws Exception {
        LoadingCache<Integer, String> cache = CacheBuilder.newBuilder().maximumSize(4).recordStats().build(CacheLoader.from(Integer::toBinaryString));
        for (int i = 0; i < 50; i++) cache.get(i % 7 * i % 5);
        System.out.println(cache.stats().hitCount() + " hits");
    }

    @Test public void files() throws Exception {
        var file = folder.newFile();
        com.google.common.io.Files.asCharSink(file, StandardCharsets.UTF_8).write("gläss");
        System.out.println(com.google.common.io.Files.asByteSource(file).hash(Hashing.sha256()));
    }

    @Test(timeout = 60_000) public void futures() throws Exception {
        var pool = MoreExecutors.listeningDecorator(Executors.newFixedThreadPool(2));
        assertEquals(List.of(1, 2), Futures.allAsList(pool.submit(() -> 1), pool.submit(() -> 2)).get());
        pool.shutdown();
    }

    @Test public void reflection() {
        var bus = new EventBus();
        bus.register(new Object() { @Subscribe void on(Object event) { System.out.println(event); } });
        bus.post(new TypeToken<Map<String, List<int[]>>>() {}.resolveType(Map.class.getTypeParameters()[1]));
    }

    @Test(expected = UnsupportedOperationException.class) public void immutable() { ((List<Integer>) ImmutableList.of(1)).add(2); }

    @Test public void fails() { assertEquals("glass", "grass"); }

    @Ignore @Test public void ignored() { fail(); }
}
