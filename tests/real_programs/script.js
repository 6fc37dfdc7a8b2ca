// For Rhino: closures, regular expressions, JSON, exceptions and calls into Java.
function memoize(f) { var seen = {}; return function (n) { return n in seen ? seen[n] : (seen[n] = f(n)); }; }
var fibonacci = memoize(function (n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); });
print(fibonacci(80), (1 / 3).toFixed(5), new Date(Date.UTC(2020, 1, 29)).toISOString());

var counts = {};
"the quick brown fox jumps over the lazy dog and the cat".replace(/\w+/g, function (word) { counts[word.length] = (counts[word.length] || 0) + 1; });
print(JSON.stringify(JSON.parse(JSON.stringify({counts: counts, list: [3, 1, 2].sort()})), null, 1));

var composite = [], primes = 0;
for (var i = 2; i < 20000; i++) if (!composite[i]) { primes++; for (var j = i * i; j < 20000; j += i) composite[j] = true; }
print(primes);

try { null.field; } catch (e) { print(e.name, e.message); }
var list = new java.util.ArrayList();
["pear", "fig", "apple"].forEach(function (fruit) { list.add(fruit); });
java.util.Collections.sort(list, new java.util.Comparator({compare: function (a, b) { return a.length() - b.length(); }}));
print(list);
