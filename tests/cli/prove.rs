//! Tests of prove.
