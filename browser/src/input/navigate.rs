//! Going to pages, and from tab to tab.

use std::time::{Duration, Instant};

use futures::future::try_join_all;
use serde::Deserialize;
use troupe_protocol::{FailureKind, TabChoice};

use crate::cdp::tab::{HistoryEntry, NavigationOutcome};
use crate::cdp::{Channel, Command, browser, tab};
use crate::live::script::{SearchResult, call_script};
use crate::live::wait::{require, retry, wait_for};
use crate::live::{Deadline, Halt, Page};
use crate::state::{PageState, Tab};
use crate::{BrowserError, Miss};

pub(crate) async fn go_to(page: &Page, url: &str, deadline: Deadline) -> Result<(), Halt> {
    let outcome = navigate(page, |channel| tab::go_to(channel, url), deadline).await;
    // The tab may not have the address yet.
    if let Some(symptoms) = Some(page.recall().symptoms_mut()).filter(|noted| noted.kind == FailureKind::NotLoaded) {
        symptoms.url = Some(url.to_owned());
    }
    outcome
}

pub(crate) async fn reload(page: &Page, deadline: Deadline) -> Result<(), Halt> {
    navigate(page, tab::reload, deadline).await
}

pub(crate) async fn go_back(page: &Page, deadline: Deadline) -> Result<(), Halt> {
    require(page, deadline, PageState::is_settled).await?;
    let mut entries = history_of(page, &page.tab()?).await?;
    entries.pop();
    let entry = entries.pop().ok_or_else(|| Miss::other("there is no earlier page", []))?;
    navigate(page, |channel| tab::go_to_entry(channel, &entry), deadline).await
}

pub(crate) async fn go_forward(page: &Page, deadline: Deadline) -> Result<(), Halt> {
    require(page, deadline, PageState::is_settled).await?;
    let entry = page.call(tab::next_in_history(&page.tab()?.channel)).await?;
    let entry = entry.ok_or_else(|| Miss::other("there is no later page", []))?;
    navigate(page, |channel| tab::go_to_entry(channel, &entry), deadline).await
}

/// By the link of that name on the present page or, failing that, on the site's first.
pub(crate) async fn go_to_page(page: &Page, name: &str, timeout: Duration) -> Result<(), Halt> {
    #[derive(Deserialize)]
    struct Link {
        address: String,
    }
    let find = || call_script::<SearchResult<Link>>(page, "addressOfPage", (name,));
    let arrival = || page.deadline(page.recall().load_limit());
    let start = page.tab().map_or_else(|_| "about:blank".to_owned(), |tab| tab.url);
    let is_open = start != "about:blank";
    if is_open {
        require(page, page.deadline(timeout), PageState::is_settled).await?;
    }
    let is_here = is_open && !matches!(find().await?, SearchResult::Missed(problem) if problem.unsure);
    match page.base_url() {
        _ if is_here => {}
        Some(first_page) => go_to(page, first_page, arrival()).await?,
        None if is_open => {}
        None => {
            return Err(BrowserError::Failed(format!("there is no base URL at which to look for \"{name}\"")).into());
        }
    }
    match retry(page, page.deadline(timeout), || async { Ok(find().await?.into_result()?) }).await {
        Ok(link) => go_to(page, &link.address, arrival()).await,
        // A model may take the step over, and its recording will be replayed from the page where the step began.
        Err(Halt::Miss(miss)) if is_open && !is_here && page.base_url().is_some() => {
            let patience = page.recall().patience();
            go_to(page, &start, page.deadline(patience)).await.and(Err(miss.into()))
        }
        Err(halt) => Err(halt),
    }
}

/// A tab's pages up to the present one, without blank ones.
pub(crate) async fn history_of(page: &Page, tab: &Tab) -> Result<Vec<HistoryEntry>, Halt> {
    let entries = page.call(tab::history(&tab.channel)).await?;
    Ok(entries.into_iter().filter(|entry| entry.url != "about:blank").collect())
}

async fn navigate(
    page: &Page,
    command: impl FnOnce(&Channel) -> Command<NavigationOutcome>,
    deadline: Deadline,
) -> Result<(), Halt> {
    if page.tab().is_err() {
        open_tab(page).await?;
    }
    let tab = page.tab()?;
    page.update(|state| state.begin_navigation(Instant::now()));
    // The answer comes when the site's does.
    match page.until(deadline, page.call(command(&tab.channel))).await.transpose()?.unwrap_or_default() {
        NavigationOutcome::Started => {}
        NavigationOutcome::Download => return Ok(()),
        NavigationOutcome::Failed(error) => {
            let cause = page.context().last_failure().explain(&error);
            let mut recall = page.recall();
            let symptoms = recall.symptoms_mut();
            (symptoms.kind, symptoms.network_error) = (FailureKind::NotLoaded, Some(cause.clone()));
            return Err(Miss::other("the page cannot be loaded", [cause]).into());
        }
    }
    require(page, deadline, PageState::is_ready).await?;
    // A picture that never comes does not fail the step, nor hold it up for as long as the page itself may.
    let patience = page.recall().step_timeout();
    let rest = if patience.is_zero() { deadline } else { deadline.min(page.deadline(patience)) };
    wait_for(page, rest, PageState::is_loaded).await?;
    require(page, deadline, PageState::is_ready).await?;
    let tab = page.tab()?;
    if tab.unreachable && tab.status == 0 {
        return Err(Miss::other("the browser's error page for", [tab.url]).into());
    }
    wait_for(page, rest, PageState::is_settled).await.map(drop).map_err(Halt::from)
}

pub(crate) async fn open_tab(page: &Page) -> Result<(), Halt> {
    add_tab(page, browser::open_tab(page.context().id(), "about:blank")).await
}

/// `command` makes the browser announce a blank tab.
pub(crate) async fn add_tab(page: &Page, command: Command) -> Result<(), Halt> {
    let before = page.state().tabs().all().len();
    page.context().connection().call(command).await?;
    // A navigation that starts before the tab has taken in its set-up goes unreported.
    page.wait_until(|state, _| {
        state.tabs().all().len() > before && state.tabs().active().is_some_and(|tab| tab.world.is_some())
    })
    .await?;
    page.state().tabs_mut().expect_no_navigation();
    Ok(())
}

pub(crate) async fn switch_tab(page: &Page, choice: &TabChoice) -> Result<(), Halt> {
    let tabs = page.state().tabs().all().to_vec();
    let chosen = match choice {
        _ if tabs.len() < 2 => return Err(Miss::other("no other tab is open", []).into()),
        TabChoice::First => tabs.iter().min_by_key(|tab| tab.number),
        TabChoice::Newest => tabs.iter().max_by_key(|tab| tab.number),
        TabChoice::Previous => tabs.iter().nth_back(1),
        TabChoice::Named(name) => Some(tab_named(page, &tabs, name).await?),
    };
    let chosen = chosen.ok_or(Halt::Stale)?;
    page.call(tab::bring_to_front(&chosen.channel)).await?;
    page.update(|state| state.switch_to(chosen));
    Ok(())
}

async fn tab_named<'a>(page: &Page, tabs: &'a [Tab], name: &str) -> Result<&'a Tab, Halt> {
    let (name, titles) = (name.to_lowercase(), titles_of(page, tabs).await?);
    let fitting = |fits: &dyn Fn(&Tab, &str) -> bool| -> Vec<&Tab> {
        tabs.iter().zip(&titles).filter(|(tab, title)| fits(tab, &title.to_lowercase())).map(|(tab, _)| tab).collect()
    };
    let exact = fitting(&|_, title| title == name);
    let partial = fitting(&|tab, title| title.contains(&name) || tab.url.to_lowercase().contains(&name));
    let listed = tabs.iter().zip(&titles).map(|(tab, title)| format!("\"{title}\" at {}", tab.url));
    match (&exact[..], &partial[..]) {
        ([tab], _) | ([], [tab]) => Ok(tab),
        (_, []) => Err(Miss::other("no such tab; open are", listed).into()),
        _ => Err(Miss::other("several such tabs; open are", listed).into()),
    }
}

/// Asked of the browser, since a tab's own page may be busy.
pub(crate) async fn titles_of(page: &Page, tabs: &[Tab]) -> Result<Vec<String>, Halt> {
    try_join_all(tabs.iter().map(|tab| page.call(browser::title_of(&tab.id)))).await
}

pub(crate) async fn close_tab(page: &Page) -> Result<(), Halt> {
    let tab = page.tab()?;
    if page.state().tabs().all().len() < 2 {
        return Err(Miss::other("it is the only tab", []).into());
    }
    page.state().begin_action();
    page.call(browser::close_tab(&tab.id)).await?;
    Ok(page.wait_until(|state, _| state.tabs().all().iter().all(|open| open.id != tab.id)).await?)
}
