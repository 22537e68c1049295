//! Steps: what behaviours see, when their effects land, and what frames show between steps.

use std::sync::Arc;

use cerium_rendering::glam::Vec3;
use cerium_scenegraph::*;

use crate::support::*;

#[derive(Default)]
struct Log(Vec<String>);

fn log(tick: &mut Tick, entry: impl ToString) {
    let entry = entry.to_string();
    tick.update(|log: &mut Log| log.0.push(entry));
}

fn logging_scene() -> SceneGraph {
    let mut scene = SceneGraph::new();
    scene.set_state(Log::default());
    scene
}

fn logged(scene: &SceneGraph) -> String {
    scene.state::<Log>().0.join(" ")
}

#[test]
fn hooks_run_in_order_and_share_their_state() {
    struct Counter(u32);

    impl Counter {
        fn note(&mut self, hook: &str, tick: &mut Tick) {
            self.0 += 1;
            log(tick, format!("{hook}{}", self.0));
        }
    }

    impl Behavior for Counter {
        fn on_start(&mut self, _: &mut Node, tick: &mut Tick) {
            self.note("start", tick);
        }
        fn on_move(&mut self, _: &mut Node, tick: &mut Tick) {
            self.note("move", tick);
        }
        fn on_collision(&mut self, _: &mut Node, hit: &Hit, tick: &mut Tick) {
            self.note("hit", tick);
            tick.remove(hit.other);
            tick.remove(hit.other);
        }
        fn on_late_update(&mut self, _: &mut Node, tick: &mut Tick) {
            self.note("late", tick);
        }
        fn on_stop(&mut self, node: &mut Node, tick: &mut Tick) {
            self.note(&format!("stop@{}:", node.position().x), tick);
        }
    }

    let mut scene = logging_scene();
    let [parent, node] = [(); 2].map(|()| scene.add_empty());
    let other = scene.add_empty();
    scene.add_child(parent, node).unwrap();
    scene[parent].place(Vec3::X);
    scene[node].set_collider(Collider::sphere(1.0)).add_behavior(Counter(0));
    scene[other].set_collider(Collider::sphere(1.0));
    play(&mut scene, 2);
    scene.remove(parent);
    play(&mut scene, 2);
    assert_eq!(logged(&scene), "start1 move2 hit3 late4 move5 late6 stop@1:7");
}

#[test]
fn a_move_sees_the_previous_step_and_a_late_update_this_one() {
    let mut scene = logging_scene();
    let [runner, watcher] = [(); 2].map(|()| scene.add_empty());
    scene[runner].set_data(0).on_move(|node, _| {
        node.translate(Vec3::X);
        *node.data_mut::<i32>().unwrap() += 10;
    });
    let watch = move |_: &mut Node, tick: &mut Tick| {
        let runner = &tick.scene[runner];
        log(tick, runner.position().x as i32 + runner.data::<i32>().unwrap());
    };
    scene[watcher].on_move(watch).on_late_update(watch);
    play(&mut scene, 2);
    assert_eq!(logged(&scene), "0 11 11 22");
}

#[test]
fn commands_follow_the_order_of_making_whatever_slots_nodes_have() {
    let mut scene = logging_scene();
    let spares: Vec<_> = (0..700).map(|_| scene.add_empty()).collect();
    spares.into_iter().for_each(|spare| scene.remove(spare));
    for number in 0..700 {
        let node = scene.add_empty();
        scene[node].on_move(move |_, tick| log(tick, number));
    }
    scene.step(&manager(3), Input::default()).unwrap();
    assert!(scene.state::<Log>().0.iter().map(|it| it.parse::<i32>().unwrap()).eq(0..700));
}

/// Wanderers that breed, and die or take each other in tow when they meet.
fn wander(node: &mut Node, library: Library) {
    node.set_collider(Collider::cuboid(Vec3::ONE))
        .on_move(move |node, tick| {
            node.translate(tick.random.direction() * 0.5);
            node.rotate_x(tick.random.range(0.0..0.3));
            if tick.random.chance(0.03) {
                let (at, own) = (tick.random.direction() * 20.0, library.clone());
                tick.spawn(&library, "Bug", move |young| wander(young.place(at), own));
            }
        })
        .on_collision(|node, hit, tick| {
            node.translate(hit.normal * hit.depth);
            log(tick, tick.scene[hit.other].number());
            let (own, other) = (tick.id, hit.other);
            match tick.random.below(30) {
                0 => tick.remove(other),
                1 if own < other => tick.later(move |scene| scene.reparent(other, own).or(Ok(()))),
                _ => {}
            }
        });
}

#[test]
fn a_game_is_the_same_for_any_workers_and_whichever_steps_are_drawn() {
    let library = named(&["Bug"]);
    let game = |workers: usize| {
        let (mut scene, manager) = (logging_scene(), manager(workers));
        for _ in 0..2000 {
            let at = scene.random.direction() * scene.random.range(5.0..25.0);
            let bug = scene.spawn(&library, "Bug").unwrap();
            wander(scene[bug].place(at), library.clone());
        }
        for step in 0..30 {
            scene.step(&manager, Input::default()).unwrap();
            if step % workers == 1 {
                scene.snapshot(&manager, &View { fraction: 0.3, ..View::new(9, 9) }).unwrap();
            }
        }
        (logged(&scene), places(&snapshot(&mut scene, 0.5)))
    };
    let alone = game(1);
    assert!(alone.0.len() > 10_000 && alone.1.len() > 1000);
    assert!(game(2) == alone && game(6) == alone);
}

#[test]
fn frames_lie_between_steps_except_across_a_jump() {
    let mut scene = SceneGraph::new();
    let [walker, jumper, pushed] = [(); 3].map(|()| scene.add_shape(&square()));
    scene[walker].on_move(|node, _| {
        node.translate(Vec3::X);
        node.rotate_z(0.5);
    });
    scene[jumper].on_move(|node, _| _ = node.place(node.position() + Vec3::X));
    scene.on_step(move |scene| scene.get_mut(pushed).map(|node| node.translate(Vec3::X)));
    play(&mut scene, 2);
    let list = snapshot(&mut scene, 0.5);
    assert_eq!(places(&list), [1.5, 2.0, 1.5].map(|x| Vec3::X * x));
    let turned = list.objects().next().unwrap().transform().transform_vector3(Vec3::X);
    assert_near(turned, [0.75f32.cos(), 0.75f32.sin(), 0.0]);
}

#[test]
fn a_pause_stops_all_but_step_hooks_and_exempt_nodes() {
    let mut scene = SceneGraph::new();
    let [ship, cursor] = [(); 2].map(|()| scene.add_shape(&square()));
    for node in [ship, cursor] {
        scene[node].run(Action::move_by(Vec3::X * 60.0, 1.0)).ignores_pause = node == cursor;
    }
    scene.on_step(|scene| {
        scene.paused ^= scene.input.pushed(Button::Start);
        Ok(())
    });
    let (manager, mut input) = (manager(1), Input::default());
    for is_down in [false, true, true, false] {
        input.hold(is_down.then_some(Button::Start).into_iter().collect::<Buttons>());
        scene.step(&manager, input).unwrap();
    }
    assert!(input.released(Button::Start) && scene.steps() == 1);
    let found = places(&snapshot(&mut scene, 0.5));
    assert_near(found[0], [1.0, 0.0, 0.0]);
    assert_near(found[1], [3.5, 0.0, 0.0]);
}

#[test]
fn a_behavior_keeps_time_ends_and_quits() {
    let (mut scene, witness) = (logging_scene(), Arc::new(()));
    play(&mut scene, 7);
    let (node, held) = (scene.add_empty(), witness.clone());
    scene[node].on_move(move |_, tick| {
        if tick.every(0.5) {
            log(tick, format!("{:.2}", tick.age * Arc::strong_count(&held) as f32 / 2.0));
        }
        if tick.age > 1.2 {
            tick.quit();
            tick.finish();
        }
    });
    play(&mut scene, 100);
    assert_eq!(logged(&scene), "0.00 0.50 1.00");
    assert!(scene.has_quit() && Arc::strong_count(&witness) == 1);
}

#[test]
fn a_panic_or_a_failed_command_ends_the_step_with_its_message() {
    let library = named(&["Bug"]);
    let failure = |hook: Box<dyn Fn(&mut Tick) + Send>| {
        let mut scene = SceneGraph::new();
        let node = scene.add_empty();
        scene[node].on_move(move |_, tick| hook(tick));
        scene.step(&manager(2), Input::default()).unwrap_err().to_string()
    };
    assert!(failure(Box::new(|_| panic!("out of fuel"))).contains("out of fuel"));
    assert!(failure(Box::new(move |tick| tick.spawn(&library, "Bag", |_| {}))).contains("\"Bug\""));
}

#[test]
fn a_step_that_panics_loses_no_behavior_and_leaves_no_move_for_later() {
    let mut scene = SceneGraph::new();
    let bystander = scene.add_empty();
    scene[bystander].on_late_update(|node, _| node.translate(Vec3::X));
    // Enough nodes for the last two to be another task's.
    let [faulty, follower] = *[(); 300].map(|()| scene.add_empty()).last_chunk().unwrap();
    scene[faulty].on_late_update(|_, tick| assert_ne!(tick.scene.steps(), 1));
    scene[follower].on_move(|node, _| node.translate(Vec3::Y));
    assert!(scene.step(&manager(1), Input::default()).is_err());

    scene[bystander].place(Vec3::Z);
    play(&mut scene, 1);
    assert_eq!(scene[bystander].position(), Vec3::X + Vec3::Z);
    assert_eq!(scene[follower].position(), 2.0 * Vec3::Y);
}

#[test]
fn a_pause_before_a_behavior_started_never_counts_in_its_age() {
    for ignores_pause in [false, true] {
        let mut scene = SceneGraph::new();
        scene.paused = true;
        play(&mut scene, 100);
        scene.paused = false;
        let node = scene.add_empty();
        scene[node].on_move(|node, tick| _ = node.set_data(tick.age)).ignores_pause = ignores_pause;
        play(&mut scene, 30);
        scene[node].ignores_pause = !ignores_pause;
        play(&mut scene, 31);
        assert_eq!(scene[node].data(), Some(&1.0_f32));
    }
}

#[test]
fn random_numbers_are_splitmix64s() {
    let mut random = Random::new(0);
    assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
}
