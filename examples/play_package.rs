//! Opens a package and drives its game: talks to whoever is near, saves, and goes on from the save.
//!
//! `cargo run --example play_package -- PACKAGE`; with no argument, a small package from the fixtures.

use questwright::{Direction, Error, Event, Game, Package, Verb};

fn main() -> Result<(), Error> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "fixtures/frozen/package.zip".into());
    let package = Package::open(path)?;
    let mut game = package.start(1)?;
    println!("{} starts on {} at {:?}, drawn by {:?}", package.name(), game.map(), game.tile(), game.map_art());

    game.step(Direction::Right)?;
    for entity in game.entities().iter().filter(|entity| entity.within_reach) {
        game.act(Verb::Talk, entity.index)?;
    }
    show(&mut game);

    // A save is text, and holds even a conversation that waits for a choice.
    let mut game = package.resume(&game.save())?;
    if let Some(choice) = game.choices().first() {
        println!("> {choice}");
        game.choose(0)?;
    }
    show(&mut game);

    for entry in game.journal() {
        println!("{}: {}", entry.title, entry.text.unwrap_or_default());
    }
    Ok(())
}

fn show(game: &mut Game) {
    for event in game.take_events() {
        match event {
            Event::Line { speaker: Some(speaker), text, .. } => println!("{speaker}: {text}"),
            Event::Line { text, .. } | Event::Message(text) => println!("{text}"),
            Event::Command(command) => println!("(the game's own code runs `{command}`)"),
            _ => {}
        }
    }
}
