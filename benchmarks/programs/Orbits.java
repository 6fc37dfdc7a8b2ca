// flags: -Xms256m -Xmx256m

/** Floating-point arithmetic on the fields of a few objects. */
public class Orbits {
    static final class Body { double x, y, z, vx, vy, vz, mass; }

    static void advance(Body[] bodies, double dt) {
        for (Body a : bodies) {
            for (Body b : bodies) {
                if (a == b) continue;
                double dx = b.x - a.x, dy = b.y - a.y, dz = b.z - a.z;
                double squared = dx * dx + dy * dy + dz * dz + 0.01, pull = dt * b.mass / (squared * Math.sqrt(squared));
                a.vx += dx * pull; a.vy += dy * pull; a.vz += dz * pull;
            }
        }
        for (Body b : bodies) { b.x += dt * b.vx; b.y += dt * b.vy; b.z += dt * b.vz; }
    }

    static long work() {
        Body[] bodies = new Body[6];
        for (int i = 0; i < bodies.length; i++) {
            Body b = bodies[i] = new Body();
            b.x = i * 2; b.z = i % 3; b.vy = i * 0.1; b.mass = 10.0 / (1 + i * i);
        }
        for (int step = 0; step < 80_000; step++) advance(bodies, 0.001);
        return Double.doubleToLongBits(bodies[1].x);
    }

    public static void main(String[] args) {
        Timing.run(args, Orbits::work);
    }
}
