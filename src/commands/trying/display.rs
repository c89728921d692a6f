//! Showing the browser where that can be done.

use crate::cli::{Fault, HostFlags, RunFlags};
use crate::commands::assemble::OwnHost;
use crate::commands::store_url::StoreUrl;

pub async fn host_for_run(url: &StoreUrl, flags: &RunFlags) -> Result<OwnHost, Fault> {
    match flags.debugging.debug {
        true => shown_host(url, &flags.host, flags.debugging.headless).await,
        false => url.host(&flags.host).await,
    }
}

/// Its browser has a window if there is a display, unless the flags settle that.
pub(super) async fn shown_host(url: &StoreUrl, flags: &HostFlags, headless: bool) -> Result<OwnHost, Fault> {
    let is_elsewhere = flags.browser.browser_url.is_some() || flags.workspace.is_some();
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") || cfg!(target_os = "macos");
    let mut flags = flags.clone();
    if headless || is_elsewhere || flags.browser.headed {
        flags.browser.headed &= !headless;
    } else if has_display {
        flags.browser.headed = true;
        let host = url.host(&flags).await?;
        if host.get_ready(true).await.is_ok() {
            return Ok(host);
        }
        eprintln!("The browser could not open a window, so it runs headless.");
        flags.browser.headed = false;
    } else {
        eprintln!("There is no display, so the browser runs headless.");
    }
    url.host(&flags).await
}
