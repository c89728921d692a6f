//! Closed shadow roots, which no script can find, and which DevTools finds only by listing the whole document.

use std::time::{Duration, Instant};

use futures::future::try_join_all;

use super::views::View;
use crate::cdp::dom::{Node, NodeId};
use crate::cdp::runtime::{Handle, World};
use crate::cdp::{dom, runtime};
use crate::live::script::{call_script_with_node, handle_of};
use crate::live::{Halt, Page};

/// A listing that takes longer has met a page that hangs.
const LONGEST_LISTING: Duration = Duration::from_secs(30);

/// A document with one closed root is taken to make more.
pub(crate) fn has_closed_roots(page: &Page, views: &[View]) -> bool {
    let memory = page.search_memory();
    views.iter().any(|view| memory.has_closed_roots(&view.world))
}

/// Gives each view's script its closed roots. Returns whether any was new.
pub(crate) async fn adopt_closed_roots(page: &Page, views: &[View]) -> Result<bool, Halt> {
    adopt_in_all(page, views, document_handles(page, views).await?).await
}

/// For a single read, with the session's clock stopped: a large page on a busy machine takes seconds to list, and must
/// not be taken for one that hangs. One that does hang gives no document, and the clock runs while that is asked for.
pub(crate) async fn adopt_closed_roots_untimed(page: &Page, views: &[View]) -> Result<(), Halt> {
    let listing = adopt_in_all(page, views, document_handles(page, views).await?);
    page.clock().paused(tokio::time::timeout(LONGEST_LISTING, listing)).await.unwrap_or(Err(Halt::Stale)).map(drop)
}

/// Gives them to the script of traces alone, and returns whether there are any.
pub(crate) async fn adopt_closed_roots_aside(page: &Page, views: &[View]) -> Result<bool, Halt> {
    let mut has_any = false;
    for (View { world, .. }, document) in views.iter().zip(document_handles(page, views).await?) {
        let roots = closed_roots_in(page, world, document).await?;
        try_join_all(roots.iter().map(|root| call_script_with_node(page, world, *root, "adoptTracedRoot", ""))).await?;
        has_any |= !roots.is_empty();
    }
    Ok(has_any)
}

async fn document_handles(page: &Page, views: &[View]) -> Result<Vec<Handle>, Halt> {
    try_join_all(views.iter().map(|view| handle_of(page, &view.world, "document"))).await
}

async fn adopt_in_all(page: &Page, views: &[View], documents: Vec<Handle>) -> Result<bool, Halt> {
    let began = Instant::now();
    let each = views.iter().zip(documents).map(|(view, document)| adopt_in(page, &view.world, document));
    let news = try_join_all(each).await?;
    page.search_memory().listing_ended(began);
    Ok(news.contains(&true))
}

async fn closed_roots_in(page: &Page, world: &World, document: Handle) -> Result<Vec<NodeId>, Halt> {
    let (mut roots, mut unlisted) = (Vec::new(), vec![Node::Handle(document.clone())]);
    while !unlisted.is_empty() {
        let answers: Vec<_> = unlisted.drain(..).map(|node| page.call(dom::list(&world.channel, &node))).collect();
        for listing in try_join_all(answers).await? {
            roots.extend(listing.closed_roots);
            unlisted.extend(listing.unlisted.into_iter().map(Node::Id));
        }
    }
    page.send(runtime::release(world, &document));
    Ok(roots)
}

async fn adopt_in(page: &Page, world: &World, document: Handle) -> Result<bool, Halt> {
    let roots = closed_roots_in(page, world, document).await?;
    let new = page.search_memory().new_roots(world, roots);
    try_join_all(new.iter().map(|root| call_script_with_node(page, world, *root, "adoptRoot", ""))).await?;
    page.search_memory().add_roots(world, &new);
    Ok(!new.is_empty())
}
