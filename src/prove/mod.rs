//! Searches the states of a game for a way to win, and for ways to get stuck.
