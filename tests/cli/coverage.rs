//! `simulate --coverage` and `--explore`.
