//! `simulate --interactive`.
