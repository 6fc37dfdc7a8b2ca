// For Rhino: objects, closures, arrays, strings, regular expressions and JSON. The argument is how many rounds.
function Tree(key) { this.key = key; this.left = this.right = null; }
Tree.prototype.add = function (key) {
    var side = key < this.key ? "left" : "right";
    if (this[side]) this[side].add(key); else this[side] = new Tree(key);
};
Tree.prototype.height = function () {
    return 1 + Math.max(this.left ? this.left.height() : 0, this.right ? this.right.height() : 0);
};

function generator(seed) { return function (bound) { return (seed = seed * 16807 % 2147483647) % bound; }; }

function primesBelow(limit) {
    var composite = [], count = 0;
    for (var i = 0; i < limit; i++) composite.push(false);
    for (i = 2; i < limit; i++) if (!composite[i]) { count++; for (var j = i * i; j < limit; j += i) composite[j] = true; }
    return count;
}

function commonestWords(random) {
    var words = [], counts = {};
    for (var i = 0; i < 1500; i++) words.push(random(400).toString(36) + "x");
    words.join(" ").replace(/\w+/g, function (word) { counts[word] = (counts[word] || 0) + 1; return word.toUpperCase(); });
    return Object.keys(counts).map(function (word) { return {word: word, count: counts[word]}; })
        .sort(function (a, b) { return b.count - a.count || (a.word < b.word ? -1 : 1); });
}

function orbit(steps) {
    var body = {x: 1, y: 0, vx: 0, vy: 1};
    while (steps--) {
        var pull = 0.001 / Math.pow(body.x * body.x + body.y * body.y, 1.5);
        body.vx -= body.x * pull; body.vy -= body.y * pull;
        body.x += body.vx * 0.001; body.y += body.vy * 0.001;
    }
    return Math.round(body.x * 1000);
}

var total = 0;
for (var round = 1; round <= arguments[0]; round++) {
    var random = generator(round), tree = new Tree(50000);
    for (var n = 0; n < 2000; n++) tree.add(random(100000));
    var words = JSON.parse(JSON.stringify(commonestWords(random)));
    total += tree.height() + primesBelow(10000 + round) + orbit(5000) + words.reduce(function (sum, each) { return sum + each.count * each.word.length; }, 0);
}
print(total);
