//! Tests of the `troupe` binary from outside, with real Chromium, real stores and the fixture site.

mod agent;
mod bad_input;
mod cases;
mod checks;
mod commands;
mod dashboard;
mod docs;
mod formats;
mod growth;
mod hosts;
mod interruptions;
mod journeys;
mod markup;
mod pages;
mod remote;
mod reports;
mod resume;
mod scheduling;
mod secrets;
mod service;
mod steps;
mod stores;
mod support;
mod targets;
mod verdicts;
mod waiting;
