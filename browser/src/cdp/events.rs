//! What the browser reports of one context.

use std::fmt;

use troupe_protocol::ConsoleLevel;

use super::command::Channel;
use super::dom::NodeId;
use super::lasting::LastingEvent;
use super::runtime::World;
use crate::clipboard;

#[derive(Debug)]
pub(crate) enum Event {
    /// The browser has ended, or the connection to it has.
    BrowserCrashed,
    /// A new tab, frame or worker, which waits to be set up. A tab's `id` is also that of its main frame.
    Attached {
        channel: Channel,
        kind: TargetKind,
        id: String,
    },
    Detached(Channel),
    /// The process of a tab or frame has died.
    TargetCrashed(Channel),
    Page(Channel, PageEvent),
    Network {
        channel: Channel,
        request: String,
        event: NetworkEvent,
    },
    Script(ScriptEvent),
    /// Every context is told of the downloads of all.
    Download(DownloadEvent),
    /// From the world with this number among those of the channel.
    Clipboard {
        channel: Channel,
        world: i64,
        message: clipboard::Message,
    },
    DialogOpened(Dialog),
    FileChooserOpened(FileChooser),
    RequestPaused(PausedRequest),
    Challenged(Challenge),
    Lasting(LastingEvent),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetKind {
    Tab,
    /// A frame in another process than its parent.
    Frame,
    Worker,
}

#[derive(Debug)]
pub(crate) enum PageEvent {
    FrameAttached {
        frame: String,
        parent: String,
    },
    FrameRemoved {
        frame: String,
    },
    /// The page has asked to replace the frame's document.
    NavigationRequested {
        frame: String,
    },
    StartedLoading {
        frame: String,
    },
    StoppedLoading {
        frame: String,
    },
    Navigated(Navigation),
    NavigatedWithinDocument {
        frame: String,
        url: String,
    },
    /// The main document is parsed.
    Parsed,
    /// The main document has fired its `load` event.
    Loaded,
    /// The page has asked for a new tab.
    TabRequested,
}

/// A frame has a new document.
#[derive(Debug, Default)]
pub(crate) struct Navigation {
    pub(crate) frame: String,
    pub(crate) parent: Option<String>,
    /// The requests of the new document have this id too.
    pub(crate) loader: Option<String>,
    pub(crate) url: String,
    /// With its `#`.
    pub(crate) fragment: String,
    /// The URL that was asked for, if the document is the browser's error page.
    pub(crate) unreachable_url: Option<String>,
}

#[derive(Debug)]
pub(crate) enum NetworkEvent {
    Started(RequestStart),
    Answered { status: u16 },
    Finished { bytes: u64 },
    Failed { is_cancelled: bool, error: String },
    WebSocketOpened,
    WebSocketClosed,
}

#[derive(Debug, Default)]
pub(crate) struct RequestStart {
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) loader: String,
    /// The frame whose next document it asks for.
    pub(crate) replaces: Option<String>,
    /// It comes from `fetch` or `XMLHttpRequest`, or is for more script.
    pub(crate) is_from_script: bool,
    /// The status of the redirect that led to it. A request keeps its id through redirects.
    pub(crate) redirected_by: Option<u16>,
}

#[derive(Debug)]
pub(crate) enum ScriptEvent {
    WorldCreated {
        frame: String,
        world: World,
    },
    WorldDestroyed {
        id: String,
    },
    WorldsCleared(Channel),
    /// An error in the console, or an uncaught exception.
    Error(String),
    /// Any other line in the console.
    Logged(ConsoleLevel, String),
}

#[derive(Debug)]
pub(crate) enum DownloadEvent {
    Started { id: String, frame: String, suggested_name: String },
    Progressed { id: String, bytes: u64, status: DownloadStatus },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DownloadStatus {
    InProgress,
    Completed,
    Cancelled,
}

#[derive(Clone, Debug)]
pub(crate) struct Dialog {
    pub(crate) channel: Channel,
    pub(crate) kind: DialogKind,
    pub(crate) message: String,
    /// Of the frame that opened it.
    pub(crate) url: String,
    /// The text that a prompt starts with.
    pub(crate) default_reply: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    BeforeUnload,
}

impl fmt::Display for DialogKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Alert => "alert",
            Self::Confirm => "confirm",
            Self::Prompt => "prompt",
            Self::BeforeUnload => "beforeunload",
        })
    }
}

#[derive(Debug)]
pub(crate) struct FileChooser {
    pub(crate) channel: Channel,
    pub(crate) field: NodeId,
    pub(crate) takes_several: bool,
}

/// A request that is not sent until we answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct PausedRequest {
    /// The browser's, if the browser has paused it and not its page.
    pub(crate) channel: Channel,
    pub(crate) pause_id: String,
    /// Its id in network events, if it has one.
    pub(crate) request: Option<String>,
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) headers: Vec<(String, String)>,
    /// Without the parts that are files.
    pub(crate) body: Vec<u8>,
    /// It is of a type that the browser pauses too, after its page.
    pub(crate) can_outlive_page: bool,
}

/// A site or a proxy asks for a password.
#[derive(Clone, Debug, Default)]
pub(crate) struct Challenge {
    pub(crate) channel: Channel,
    pub(crate) pause_id: String,
    pub(crate) url: String,
    pub(crate) is_from_proxy: bool,
}
