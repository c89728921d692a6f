//! Steps that send a request or read its response. They open no page.

mod cookies;
mod redirects;
mod response;
mod step;

pub(super) use step::{LatestResponse, perform};
