//! A thread outlives its worker, its browser and a restart of its store, with nothing done twice.

mod between_steps;
mod busy_pages;
mod by_hand;
mod chaos;
mod credentials;
mod email_script;
mod every_write;
mod extras;
mod failover;
mod fold;
mod formats;
mod gate;
mod hooks;
mod mocks;
mod page_writes;
mod pause;
mod readings;
mod repeated;
mod requests;
mod stage;
mod takeover;
mod unknown_outcome;
mod uploads;
mod users;
mod victim;
