//! Tests of yarn.
