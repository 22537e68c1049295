"""The bosses. Each part that moves is an object of its own, with its pivot at its joint."""

from craft import eye, top_hat
from kit import Model, around
from paints import (
    CYAN,
    GOLD,
    IVORY,
    LIME,
    ORANGE,
    PLUM,
    SCARLET,
    SLATE,
    STEEL,
    TEAL,
    WHITE,
    lit,
    neon,
)


def crab() -> None:
    with Model("Crab") as body:
        body.ball(lit(SCARLET), (3.0, 1.6, 2.5))
        body.ball(lit(IVORY), (1.9, 1.2, 1.7), (-1.3, -0.3, 0))
        body.hoop(lit(GOLD), 0.95, 0.22, (-1.2, -1.45, 0))
        eye(body, (-1.2, -1.4, 0), 0.75, CYAN)
        for tip in around(12, 3.9)[-2:] + around(12, 3.9)[:3]:
            body.spike(lit(GOLD), tip * 0.55, tip, 0.55)
        top_hat(body, (0.2, 0, 2.2), 1.2, GOLD)
    for name, up in (("Upper", 1), ("Lower", -1)):
        with Model(f"Crab{name}Legs", body, (1.2, -0.6, up * 1.4)) as legs:
            for reach in (0.6, 1.6, 2.6):
                knee = (reach + 0.4, 0, up * (2.4 - reach * 0.5))
                legs.spike(lit(SLATE), (0, 0, 0), knee, 0.3, 0.24)
                legs.spike(lit(ORANGE), knee, (knee[0] + 1.7, 0, knee[2] + up * 0.3), 0.32)
        with Model(f"Crab{name}Arm", body, (-1.0, -0.4, up * 1.8)) as arm:
            arm.ball(lit(GOLD), (0.65, 0.65, 0.65))
            arm.spike(lit(STEEL), (0, 0, 0), (-1.8, 0, up * 2.0), 0.5, 0.4)
        with Model(f"Crab{name}Claw", arm, (-2.0, 0, up * 2.1)) as claw:
            claw.ball(lit(SCARLET), (1.4, 0.9, 1.05), (-0.4, 0, 0))
            claw.spike(lit(SCARLET), (-0.9, 0, up * 0.4), (-2.4, 0, up * 0.8), 0.7, 0.45)
            claw.spike(lit(IVORY), (-2.3, 0, up * 0.8), (-3.7, 0, 0), 0.46)
            eye(claw, (-0.5, -0.85, 0), 0.25, GOLD)
        with Model(f"Crab{name}Pincer", claw, (-1.1, 0, up * -0.5)) as pincer:
            pincer.spike(lit(IVORY), (0.2, 0, 0), (-2.2, 0, up * -0.2), 0.5)


def carousel() -> None:
    with Model("Carousel") as body:
        body.ball(lit(PLUM), (2.2, 1.5, 2.2))
        body.hoop(lit(IVORY), 1.25, 0.3, (0, -1.25, 0))
        eye(body, (0, -1.3, 0), 0.9, GOLD)
        top_hat(body, (0, -0.3, 1.9), 1.1, LIME)
    with Model("CarouselGear", body, (0, 0.6, 0)) as gear:
        gear.hoop(lit(GOLD), 2.6, 0.35, sides=16)
        for tip in around(16, 3.6):
            gear.spike(lit(GOLD), tip * 0.72, tip, 0.35)
    with Model("CarouselWheel", body, (0, 1.0, 0)) as wheel:
        wheel.hoop(lit(STEEL), 5.2, 0.28, sides=24)
        wheel.hoop(neon(CYAN), 4.6, 0.08, sides=24)
        for tip in around(6, 5.2):
            wheel.spike(lit(SLATE), (0, 0, 0), tip, 0.35, 0.2)
        for bulb in around(18, 5.2):
            wheel.ball(neon(IVORY), (0.18, 0.18, 0.18), (bulb.x, -0.3, bulb.z), 1)
    for number, place in enumerate(around(6, 5.2)):
        with Model(f"CarouselPod{number}", wheel, (place.x, -1.0, place.z)) as pod:
            pod.lathe(lit(IVORY), "z", [(-0.9, 0.4), (-0.5, 0.85), (0.3, 0.85)])
            pod.lathe(lit([SCARLET, TEAL][number % 2]), "z", [(0.3, 1.15), (1.2, 0)])
            pod.lathe(lit(SLATE), "x", [(-1.5, 0.2), (-0.6, 0.26)], (0, 0, -0.15), 6)
            eye(pod, (0, -0.8, -0.1), 0.26, ORANGE)


def dragon() -> None:
    with Model("Dragon") as head:
        skull = [(1.7, 1.1, 1.1), (1.7, 1.1, -0.8), (-0.4, 1.25, 1.3), (-0.6, 1.2, -0.4)]
        skull += [(-3.3, 0.55, 0.35), (-3.4, 0.6, -0.35)]
        head.hull(lit(IVORY), [(x, y * side, z) for x, y, z in skull for side in (-1, 1)])
        head.spike(lit(GOLD), (-2.7, 0, 0.3), (-3.1, 0, 1.4), 0.35)
        for side in (-1, 1):
            head.spike(lit(GOLD), (1.0, side * 0.9, 0.8), (3.9, side * 1.3, 2.5), 0.5)
            head.spike(lit(SCARLET), (1.3, side * 1.1, -0.1), (3.3, side * 1.6, 0.2), 0.55)
            for x in (-3.0, -2.3, -1.6):
                head.spike(lit(WHITE), (x, side * 0.6, -0.3), (x, side * 0.6, -1.0), 0.2)
        head.hoop(lit(GOLD), 0.62, 0.1, (-0.4, -1.35, 0.5))
        eye(head, (-0.4, -1.2, 0.5), 0.42, SCARLET)
        top_hat(head, (0.4, 0, 1.2), 1.25, SCARLET)
    with Model("DragonJaw", head, (0.8, 0, -0.7)) as jaw:
        bone = [(0.5, 1.0, 0), (0.3, 0.8, -0.9), (-3.8, 0.45, -0.15), (-3.5, 0.35, -0.55)]
        jaw.hull(lit(SCARLET), [(x, y * side, z) for x, y, z in bone for side in (-1, 1)])
        for x in (-3.4, -2.7, -2.0):
            jaw.spike(lit(WHITE), (x, -0.4, -0.2), (x, -0.4, 0.4), 0.18)
    parent = head
    for number in range(9):
        size = 1.35 - number * 0.09
        with Model(
            f"DragonSpine{number}", parent, (2.3 if number == 0 else size * 1.55, 0, 0)
        ) as it:
            it.lathe(lit(TEAL), "x", [(-size, size * 0.6), (size * 0.5, size)])
            it.lathe(lit(GOLD), "x", [(size * 0.5, size), (size * 0.75, size * 0.75)])
            it.spike(lit(SCARLET), (0, 0, size * 0.6), (size * 0.8, 0, size * 2), size * 0.45)
            it.ball(neon(LIME), (0.22, 0.2, 0.22), (0, -size * 0.82, 0), 1)
            if number == 8:
                it.fin(lit(SCARLET), [(0, 0, 0), (1.4, 0, 0), (2.8, 0, 1.3)], (0, 0.2, 0), "z")
        parent = it


def build() -> None:
    crab()
    carousel()
    dragon()
