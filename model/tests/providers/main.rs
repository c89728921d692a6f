//! Each provider's client against the scripted server: what it sends, how it reads answers and when it tries again.

mod conversation;
mod current_models;
mod failures;
mod other_servers;
mod stops;
mod support;
