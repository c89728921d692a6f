//! Reading and changing the cookies of the page's host, and the storage of its origin.

use troupe_protocol::{DataArea, DataChange, DataItem};
use url::Url;

use super::script::call_script;
use super::{Halt, Page};
use crate::cdp::browser::{Cookie, set_cookies};
use crate::{BrowserError, Miss};

/// How many of the other names a failure lists.
const MOST_NAMES: usize = 12;
/// A longer value may be a session's token, which no report should hold.
const LONGEST_SHOWN: usize = 15;

/// What an area has under one name.
pub(crate) struct Lookup {
    pub(crate) value: Option<String>,
    area: DataArea,
    names: Vec<String>,
}

impl Lookup {
    /// For a message: the names that are there, and never their values.
    pub(crate) fn listing(&self) -> String {
        let names: Vec<String> = self.names.iter().take(MOST_NAMES).map(|name| format!("\"{name}\"")).collect();
        match &names[..] {
            [] => format!("there are no {}s", self.area.item_noun()),
            _ => format!("the {}s are {}", self.area.item_noun(), names.join(", ")),
        }
    }

    pub(crate) fn into_value(self) -> Result<String, Miss> {
        let missing = Miss::other(format!("no such {}", self.area.item_noun()), [self.listing()]);
        self.value.ok_or(missing)
    }
}

/// For a message.
pub(crate) fn shown_value(value: &str) -> String {
    match value.chars().count() {
        ..=LONGEST_SHOWN => format!("\"{value}\""),
        length => format!("a text of {length} characters, not shown since it may be a credential"),
    }
}

/// The page's address. Cookies are those of the base URL until a page is open.
fn site(page: &Page, area: DataArea) -> Result<Url, Halt> {
    let on_the_web = |url: &str| Url::parse(url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let (tab, is_cookies) = (page.tab()?, area == DataArea::Cookies);
    let own = on_the_web(&tab.url).filter(|_| is_cookies || !tab.unreachable);
    let site = own.or_else(|| on_the_web(page.base_url().filter(|_| is_cookies)?));
    Ok(site.ok_or_else(|| Miss::other("no page of a site is open, so go to one first", [tab.url.clone()]))?)
}

/// The closest to the page comes last.
async fn cookies_of(page: &Page, site: &Url) -> Result<Vec<Cookie>, Halt> {
    let mut cookies = page.context().cookies().await?;
    cookies.retain(|cookie| cookie.is_for_host_of(site));
    cookies.sort_by_key(|cookie| cookie.closeness_to(site));
    Ok(cookies)
}

pub(crate) async fn look_up(page: &Page, DataItem { area, name }: &DataItem) -> Result<Lookup, Halt> {
    let site = site(page, *area)?;
    let (value, mut names): (Option<String>, Vec<String>) = if *area == DataArea::Cookies {
        let cookies = cookies_of(page, &site).await?;
        let value = cookies.iter().rfind(|cookie| cookie.name() == name).map(|cookie| cookie.value().to_owned());
        (value, cookies.iter().map(|cookie| cookie.name().to_owned()).collect())
    } else {
        call_script(page, "storedItem", (area, name)).await?
    };
    names.sort();
    Ok(Lookup { value, area: *area, names })
}

pub(crate) async fn change_data(page: &Page, change: &DataChange) -> Result<(), Halt> {
    if let Some(objection) = change.objection() {
        return Err(BrowserError::Failed(objection).into());
    }
    let (area, name, value) = match change {
        DataChange::Set { item, value } => (item.area, Some(item.name.as_str()), Some(value.as_str())),
        DataChange::Delete { item } => (item.area, Some(item.name.as_str()), None),
        DataChange::Clear { area } => (*area, None, None),
        other => return Err(BrowserError::Failed(format!("this browser cannot do: {other}")).into()),
    };
    for text in name.iter().chain(&value) {
        page.check_typing(text, site(page, area)?.as_str())?;
    }
    // The next checkpoint then saves the state, which is all that another worker has.
    page.state().tabs_mut().set_changed(true);
    match (area, name, value) {
        (DataArea::Cookies, Some(name), Some(value)) => set_cookie(page, name, value).await,
        (DataArea::Cookies, name, _) => delete_cookies(page, name).await,
        _ => {
            site(page, area)?;
            let refusal: Option<String> = call_script(page, "changeStorage", (area, name, value)).await?;
            refusal.map_or(Ok(()), |error| Err(Miss::other("the browser refused", [error]).into()))
        }
    }
}

/// One that the site has set keeps its domain, path and flags, or the site would be sent both.
async fn set_cookie(page: &Page, name: &str, value: &str) -> Result<(), Halt> {
    let site = site(page, DataArea::Cookies)?;
    let present = cookies_of(page, &site).await?.into_iter().rfind(|cookie| cookie.name() == name);
    let cookie = present.map_or_else(|| Cookie::for_host_of(&site, name, value), |cookie| cookie.with_value(value));
    page.context().connection().call(set_cookies(page.context().id(), &[cookie])).await?;
    let is_kept = cookies_of(page, &site).await?.iter().any(|cookie| (cookie.name(), cookie.value()) == (name, value));
    if is_kept { Ok(()) } else { Err(Miss::other("the browser did not keep it as given for", [site.into()]).into()) }
}

/// With no name, those of every host. Each is expired by itself, since clearing would take the context's canary too.
async fn delete_cookies(page: &Page, name: Option<&str>) -> Result<(), Halt> {
    let doomed = match name {
        Some(name) => {
            let cookies = cookies_of(page, &site(page, DataArea::Cookies)?).await?;
            cookies.into_iter().filter(|cookie| cookie.name() == name).collect()
        }
        None => page.context().cookies().await?,
    };
    let expired: Vec<Cookie> = doomed.into_iter().map(Cookie::expired).collect();
    Ok(page.context().connection().call(set_cookies(page.context().id(), &expired)).await?)
}
