//! Names and ids.

use cerium_scenegraph::{Id, SceneGraph, ids_module};
use serde_json::json;

use crate::support::*;

#[test]
fn an_unknown_name_lists_the_near_ones() {
    let library = named(&["Sun", "Mars", "Moon", "Earth", "Pluto", "Jupiter"]);
    let message = SceneGraph::new().spawn(&library, "eart").unwrap_err().to_string();
    assert!(message.contains(r#""eart"; nearest: "Earth", "#), "{message}");
    assert_eq!(message.matches('"').count(), 10);
}

#[test]
fn copies_and_their_parts_are_found_by_name_or_id() {
    let nodes = json!([
        {"name": "Boss", "children": [1, 2]},
        {"name": "Arm", "translation": [-1, 0, 0]},
        {"name": "Arm", "translation": [1, 0, 0]},
    ]);
    let (library, mut scene) = (Gltf::new(nodes).load(), SceneGraph::new());
    let boss = scene.spawn(&library, "Boss").unwrap();
    let right = Id::new("Arm").nth(1);
    let spare = scene.spawn(&library, right).unwrap();
    assert_eq!(scene[spare].position().x, 1.0);

    let arms: Vec<_> = scene.children(boss).collect();
    assert_eq!([Id::new("Arm"), right].map(|id| scene.find(boss, id).unwrap()), arms[..]);
    assert!(scene.copies(&library, right).unwrap().eq([arms[1], spare]));
    assert_eq!(
        scene.subtree(boss).filter_map(|it| scene.name(it)).collect::<String>(),
        "BossArmArm"
    );
    assert!(scene.spawn(&library, right.nth(2)).is_err());
}

#[test]
fn any_name_becomes_a_constant_of_its_own() {
    let names = ["Left wing", "LeftWing", "left_wing_2", "3D", "月", "", "a\"\\\n\u{202e}*/", "3D"];
    let module = ids_module(&[named(&names), named(&["月", "fn"])]);
    let constants: Vec<_> = module.lines().filter_map(|it| it.strip_prefix("pub const ")).collect();
    let expected = [
        r#"LEFT_WING: Id = Id::new("Left wing");"#,
        r#"LEFT_WING_3: Id = Id::new("LeftWing");"#,
        r#"LEFT_WING_2: Id = Id::new("left_wing_2");"#,
        r#"NODE_3D: Id = Id::new("3D");"#,
        r#"U6708: Id = Id::new("月");"#,
        r#"NODE: Id = Id::new("");"#,
        r#"A: Id = Id::new("a\"\\\n\u{202e}*/");"#,
        r#"NODE_3D_2: Id = Id::new("3D").nth(1);"#,
        r#"FN: Id = Id::new("fn");"#,
    ];
    assert_eq!(constants, expected);
}
