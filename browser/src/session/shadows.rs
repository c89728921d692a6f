//! Closed shadow roots, which no script can find, and which DevTools finds only by listing the whole document.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use serde_json::{Value, json};

use super::Session;
use super::frames::View;
use super::script::World;
use super::wait::Halt;
use crate::BrowserError;

/// Levels of a document in one answer. Each can be four levels of JSON, of which the reader takes 128.
const DEPTH: u32 = 24;
/// A step that only waits spends at most one part in this many on listing documents.
const THRIFT: u32 = 6;
/// A listing that takes longer has met a page that hangs.
const LONGEST_LISTING: Duration = Duration::from_secs(30);

#[derive(Debug, Default)]
pub(super) struct Shadows {
    /// The roots that each world has been given, by the world's id.
    given: HashMap<String, HashSet<u64>>,
    due: Option<Instant>,
}

impl Session {
    /// Whether a page that lacks something should be searched for closed roots again by now.
    pub(super) fn is_uncovering_due(&self) -> bool {
        self.watcher.seen().shadows.due.is_none_or(|due| Instant::now() >= due)
    }

    /// A document with one closed root is taken to make more.
    pub(super) fn has_closed_roots(&self, views: &[View]) -> bool {
        let seen = self.watcher.seen();
        views.iter().any(|view| seen.shadows.given.contains_key(&view.world.id))
    }

    /// Makes the next snapshot take in what is in closed shadow roots, which is too dear to do for every one.
    pub async fn find_closed_roots(&self) -> Result<(), BrowserError> {
        self.look(|| async { self.uncover_off_the_clock(&self.views().await?).await }).await.map(drop)
    }

    /// Gives each view's script its closed roots. Returns whether any was new.
    pub(super) async fn uncover(&self, views: &[View]) -> Result<bool, Halt> {
        self.uncover_all(views, self.document_handles(views).await?).await
    }

    /// For a look, which is not repeated as a wait is. A large page on a busy machine takes seconds to list, and must
    /// not be taken for one that hangs. One that does hang gives no document, and that is on the clock.
    pub(super) async fn uncover_off_the_clock(&self, views: &[View]) -> Result<(), Halt> {
        let listing = self.uncover_all(views, self.document_handles(views).await?);
        self.clock.paused(tokio::time::timeout(LONGEST_LISTING, listing)).await.unwrap_or(Err(Halt::Stale)).map(drop)
    }

    async fn document_handles(&self, views: &[View]) -> Result<Vec<Value>, Halt> {
        try_join_all(views.iter().map(|view| self.handle_of(&view.world, "document"))).await
    }

    async fn uncover_all(&self, views: &[View], documents: Vec<Value>) -> Result<bool, Halt> {
        let began = Instant::now();
        let each = views.iter().zip(documents).map(|(view, document)| self.uncover_in(&view.world, document));
        let news = try_join_all(each).await?;
        self.watcher.seen().shadows.due = Some(began + began.elapsed() * THRIFT);
        Ok(news.contains(&true))
    }

    async fn uncover_in(&self, world: &World, document: Value) -> Result<bool, Halt> {
        let (mut roots, mut unlisted) = (Vec::new(), vec![json!({"objectId": document})]);
        while !unlisted.is_empty() {
            let list = |mut node: Value| {
                (node["depth"], node["pierce"]) = (DEPTH.into(), true.into());
                self.command(&world.target, "DOM.describeNode", node)
            };
            let answers: Vec<_> = unlisted.drain(..).map(list).collect();
            for answer in try_join_all(answers).await? {
                inner_nodes(&answer["node"]).for_each(|node| collect(node, &mut roots, &mut unlisted));
            }
        }
        self.release(world, &document);
        let given = self.watcher.seen().shadows.given.get(&world.id).cloned().unwrap_or_default();
        let new: HashSet<u64> = roots.into_iter().filter(|root| !given.contains(root)).collect();
        try_join_all(new.iter().map(|root| async { self.hand_node(world, &json!(*root), "adoptRoot", "").await }))
            .await?;
        if !new.is_empty() {
            self.watcher.seen().shadows.given.entry(world.id.clone()).or_default().extend(&new);
        }
        Ok(!new.is_empty())
    }
}

/// Not a frame's document, which has a world of its own, nor the insides of the browser's own controls.
fn inner_nodes(node: &Value) -> impl Iterator<Item = &Value> {
    let listed = ["shadowRoots", "children"].into_iter().filter_map(|part| node[part].as_array()).flatten();
    listed.filter(|inner| inner["shadowRootType"] != "user-agent")
}

fn collect(node: &Value, roots: &mut Vec<u64>, unlisted: &mut Vec<Value>) {
    if node["shadowRootType"] == "closed" {
        roots.extend(node["backendNodeId"].as_u64());
    }
    let listed = node["children"].as_array().map_or(0, Vec::len);
    if node["childNodeCount"].as_u64().is_some_and(|count| count > 0 && listed == 0) {
        unlisted.push(json!({"backendNodeId": node["backendNodeId"]}));
    } else {
        inner_nodes(node).for_each(|inner| collect(inner, roots, unlisted));
    }
}
