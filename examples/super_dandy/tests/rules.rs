//! Each rule, in the quiet seconds before the first wave.

use cerium::prelude::*;

use super::{Rig, one_worker};
use crate::director::Phase;
use crate::enemies::Enemy;
use crate::field::{FOES, ORBS, SHIP, SHOTS};
use crate::foes::{self, Foe};
use crate::pickups::{self, Gift};
use crate::ship::{self, START};
use crate::status::Status;
use crate::weapons::Weapon;
use crate::{bosses, ids, orbs};

fn started() -> Rig {
    let mut rig = Rig::new(false, one_worker());
    rig.hold(&[], 2);
    assert_eq!(rig.phase(), Phase::Title);
    rig.tap(Button::Start);
    rig
}

/// A foe that stays where it is, this far from the ship.
fn target(rig: &mut Rig, offset: Vec3, health: u32) -> NodeId {
    let node = rig.scene().add_empty();
    let foe = Foe { health, radius: 0.8, points: 100, remains: foes::Remains::Gems(0) };
    foe.embody(&mut rig.scene()[node]).place(START + offset);
    node
}

fn health(rig: &mut Rig, foe: NodeId) -> u32 {
    rig.scene()[foe].data::<Foe>().unwrap().health
}

fn shoot_the_ship(rig: &mut Rig) {
    orbs::launch(rig.scene(), START, Vec3::ZERO).unwrap();
    rig.hold(&[], 2);
}

#[test]
fn the_ship_banks_as_it_moves_and_stays_on_the_screen() {
    let mut rig = started();
    let ship = rig.scene().in_groups(SHIP).next().unwrap();
    let level = rig.scene()[ship].rotation();
    rig.hold(&[Button::Up], 30);
    assert!(rig.scene()[ship].position().distance(START + Vec3::Y * 7.0) < 1e-3);
    assert!(rig.scene()[ship].rotation().angle_between(level) > 0.5);
    rig.hold(&[Button::Up, Button::Left], 60);
    assert_eq!(rig.scene()[ship].position(), ship::REACH * Vec3::new(-1.0, 1.0, 0.0));
}

#[test]
fn a_hit_removes_both_shots_and_the_enemy_and_scores_once() {
    let mut rig = started();
    Enemy::Dart.spawn(rig.scene(), START + Vec3::X * 8.0).unwrap();
    rig.tap(Button::Circle);
    assert_eq!((rig.count(SHOTS), rig.count(FOES)), (2, 1));
    rig.hold(&[], 8);
    assert_eq!((rig.count(SHOTS), rig.count(FOES), rig.status().score), (0, 0, 100));
}

#[test]
fn whatever_leaves_the_screen_is_removed() {
    for weapon in [Weapon::Twin, Weapon::Fan, Weapon::Lance, Weapon::Rockets] {
        let mut rig = started();
        rig.status().weapon = weapon;
        rig.tap(Button::Circle);
        orbs::launch(rig.scene(), Vec3::ZERO, Vec3::Y * 10.0).unwrap();
        Enemy::Dart.spawn(rig.scene(), Vec3::new(-12.0, 7.0, 0.0)).unwrap();
        assert!(rig.count(SHOTS) > 0);
        rig.hold(&[], 90);
        assert_eq!(rig.count(SHOTS | ORBS | FOES), 0, "{weapon:?}");
    }
}

#[test]
fn a_lance_hurts_each_foe_in_its_way_once() {
    let mut rig = started();
    rig.status().weapon = Weapon::Lance;
    let row = [6.0, 12.0].map(|x| target(&mut rig, Vec3::X * x, 10));
    rig.tap(Button::Circle);
    rig.hold(&[], 30);
    assert_eq!(row.map(|foe| health(&mut rig, foe)), [6, 6]);
}

#[test]
fn rockets_find_a_foe_that_is_out_of_line() {
    let mut rig = started();
    rig.status().weapon = Weapon::Rockets;
    let foe = target(&mut rig, Vec3::new(16.0, 7.0, 0.0), 10);
    rig.tap(Button::Circle);
    rig.hold(&[], 80);
    assert_eq!(health(&mut rig, foe), 6);
}

#[test]
fn pick_ups_change_the_weapon_and_gems_multiply_the_score() {
    let mut rig = started();
    for gift in [Gift::Weapon(Weapon::Fan), Gift::Nova, Gift::Shield] {
        pickups::release(rig.scene(), gift, START, Vec3::ZERO).unwrap();
    }
    (0..15).for_each(|_| pickups::release(rig.scene(), Gift::Gem, START, Vec3::ZERO).unwrap());
    rig.hold(&[], 2);
    rig.tap(Button::Circle);
    assert_eq!(rig.count(SHOTS), 5);
    let status = rig.status();
    assert_eq!((status.novas, status.shields, status.multiplier()), (2, 2, 2));
    status.earn(1000);
    assert_eq!(status.score, 3 * 500 + 15 * 50 + 2000);
}

#[test]
fn a_nova_clears_the_screen_and_is_spent() {
    let mut rig = started();
    target(&mut rig, Vec3::X * 10.0, 5);
    let unseen = target(&mut rig, Vec3::X * 40.0, 5);
    for orbs_left in [0, 1] {
        orbs::launch(rig.scene(), Vec3::ZERO, Vec3::ZERO).unwrap();
        rig.tap(Button::Cross);
        assert_eq!((rig.count(ORBS), rig.count(FOES)), (orbs_left, 1));
    }
    assert_eq!(health(&mut rig, unseen), 5);
}

#[test]
fn a_shield_saves_a_life() {
    let mut rig = started();
    rig.tap(Button::Square);
    shoot_the_ship(&mut rig);
    assert_eq!(rig.count(ORBS), 0);
    assert_eq!((rig.status().lives, rig.status().shields), (4, 0));
}

#[test]
fn hits_that_come_together_cost_one_life() {
    let mut rig = started();
    orbs::launch(rig.scene(), START, Vec3::ZERO).unwrap();
    shoot_the_ship(&mut rig);
    shoot_the_ship(&mut rig);
    assert_eq!(rig.status().lives, 3);
}

#[test]
fn the_last_life_ends_the_game_and_start_tries_again() {
    let mut rig = started();
    (rig.status().lives, rig.status().score) = (1, 700);
    shoot_the_ship(&mut rig);
    assert_eq!((rig.phase(), rig.count(SHIP)), (Phase::GameOver, 0));
    let scene = rig.scene();
    let mut texts = scene.nodes().filter_map(|node| scene[node].text());
    assert!(texts.any(|text| text.string.contains("0000700   Stage 1")));
    drop(texts);
    rig.tap(Button::Start);
    assert_eq!((rig.count(SHIP), &*rig.status()), (1, &Status::default()));
}

#[test]
fn a_pause_stops_the_ship_and_the_waves() {
    let mut rig = started();
    rig.tap(Button::Start);
    rig.hold(&[Button::Up, Button::Circle], 300);
    rig.tap(Button::Start);
    assert_eq!((ship::position(rig.scene()), rig.count(FOES | SHOTS)), (START, 0));
    rig.hold(&[], 160);
    assert_eq!(rig.count(FOES), 5);
}

#[test]
fn a_claw_has_its_own_health_and_a_bone_shares_the_heads() {
    let mut rig = started();
    let [crab, dragon] = [&bosses::CRAB, &bosses::DRAGON].map(|it| it.summon(rig.scene()).unwrap());
    for (boss, part) in [(crab, ids::CRAB_UPPER_CLAW), (dragon, ids::DRAGON_SPINE5)] {
        let part = rig.scene().find(boss, part).unwrap();
        foes::hurt(rig.scene(), part, 200).unwrap();
    }
    assert!(rig.scene().find(crab, ids::CRAB_UPPER_PINCER).is_err());
    assert_eq!(health(&mut rig, crab), bosses::CRAB.health);
    assert_eq!(health(&mut rig, dragon), bosses::DRAGON.health - 200);
}
