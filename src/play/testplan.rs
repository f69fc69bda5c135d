//! Runs Yarn test plans.
