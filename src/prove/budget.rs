//! How long a proof may take, and how much memory.

use std::time::{Duration, Instant};

/// Two searches run side by side, and together must stay well under 2 GB.
const BYTES_A_SEARCH: usize = 800 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    time: Duration,
    deadline: Option<Instant>,
    bytes: usize,
    /// In operations on a diagram.
    work: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
}

impl Budget {
    pub fn new(time: Duration) -> Budget {
        Budget { time, deadline: Instant::now().checked_add(time), bytes: BYTES_A_SEARCH, work: u64::MAX }
    }

    #[cfg(test)]
    pub fn unlimited() -> Budget {
        Budget::new(Duration::MAX)
    }

    /// For a search that is only worth doing while it stays small. Unlike time, these are the same on every run.
    pub fn small(self) -> Budget {
        Budget { bytes: 32 << 20, work: 1 << 20, ..self }
    }

    pub fn allows(&self, work: u64, bytes: usize) -> bool {
        work <= self.work && self.check(bytes).is_ok()
    }

    /// For a method that must leave time for another, and still do the same on every run.
    pub fn effort_at(&self, effort_a_second: u64) -> u64 {
        (self.time.as_secs_f64() * effort_a_second as f64) as u64
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn check(&self, bytes: usize) -> Result<(), Exhausted> {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Exhausted::Time),
            _ if bytes > self.bytes => Err(Exhausted::Memory),
            _ => Ok(()),
        }
    }

    /// Which part ran out, once something has.
    pub fn cause(&self) -> Exhausted {
        self.check(0).err().unwrap_or(Exhausted::Memory)
    }
}
