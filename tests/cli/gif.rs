//! `simulate --gif`.
