// flags: -Xms256m -Xmx256m

import java.util.*;

/** Small immutable vectors that mostly do not escape. */
public class RayCast {
    record Vec(double x, double y, double z) {
        Vec plus(Vec o) { return new Vec(x + o.x, y + o.y, z + o.z); }
        Vec times(double k) { return new Vec(x * k, y * k, z * k); }
        Vec minus(Vec o) { return plus(o.times(-1)); }
        double dot(Vec o) { return x * o.x + y * o.y + z * o.z; }
        Vec unit() { return times(1 / Math.sqrt(dot(this))); }
    }
    record Hit(double distance, Vec normal) {}
    record Sphere(Vec centre, double radius) {
        Hit hit(Vec origin, Vec direction) {
            Vec offset = centre.minus(origin);
            double along = offset.dot(direction), gap = along * along - offset.dot(offset) + radius * radius;
            if (gap < 0) return null;
            double distance = along - Math.sqrt(gap);
            return new Hit(distance, origin.plus(direction.times(distance)).minus(centre).unit());
        }
    }

    static long work() {
        List<Sphere> scene = new ArrayList<>();
        for (int i = 0; i < 16; i++) scene.add(new Sphere(new Vec(i % 4 * 2 - 3, i / 4 * 2 - 3, 8 + i % 3), 0.9));
        Vec eye = new Vec(0, 0, 0), light = new Vec(1, 1, -1).unit();
        long brightness = 0;
        for (int pixel = 0; pixel < 400 * 400; pixel++) {
            Vec direction = new Vec(pixel % 400 - 200, pixel / 400 - 200, 400).unit();
            Hit nearest = null;
            for (Sphere sphere : scene) {
                Hit hit = sphere.hit(eye, direction);
                if (hit != null && (nearest == null || hit.distance < nearest.distance)) nearest = hit;
            }
            if (nearest != null) brightness += (int) (255 * Math.max(0, nearest.normal.dot(light)));
        }
        return brightness;
    }

    public static void main(String[] args) {
        Timing.run(args, RayCast::work);
    }
}
