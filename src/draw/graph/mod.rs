//! Graphs of conversations, quests and the world.
