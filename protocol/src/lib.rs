//! The vocabulary that every part of Troupe shares: ids, specs, events, the fold and results. No I/O.

mod action;
mod browser_settings;
mod check;
mod claim;
mod conditional;
mod defaults;
mod email;
mod event;
mod extras;
mod facts;
mod fold;
mod ids;
mod isolation;
mod look;
mod loose;
mod marks;
mod mock;
mod mock_json;
mod off_page;
mod overview;
mod page_script;
mod phrases;
mod printable;
mod qualifiers;
mod reading;
mod record;
mod recording;
mod request;
mod response;
mod results;
mod sabotage;
mod simulation;
mod site_data;
mod site_data_steps;
mod spec;
mod subject;
mod symptoms;
mod target;
mod text;
mod trace;
mod usage;
mod users;
mod verdict;
mod wire;
mod words;
mod writes;

pub use action::{BrowserAction, FormField, ScrollWay, TabChoice};
pub use browser_settings::{BrowserSettings, Credentials, Device, Viewport};
pub use check::{Check, ContentRule, ElementState};
pub use claim::{Assertion, Operand, Relation};
pub use conditional::{ConditionResult, Conditional};
pub use email::WantedEmail;
pub use event::{
    Action, AgentSettings, Anchor, Checkpoint, Condensation, Ending, Event, EventBody, FailedRequest, Fingerprint,
    Message, Observation, Origin, Purpose, ResumeCause, Resumed, Started, StepEnded, Thought, ToolCall, Write,
};
pub use extras::{BatchExtras, ThreadExtras};
pub use facts::{Fact, Facts};
pub use fold::{Act, Entry, RestorePoint, Status, Step, ThreadState, UNIQUE};
pub use ids::{BatchId, BlobId, InvalidId, LeaseToken, TestId, ThreadId, WorkerId};
pub use isolation::Isolation;
pub use jiff::Timestamp;
pub use look::{ChangedPicture, Look, PagePart, Pictured, Tolerance};
pub use loose::{LooseName, LooseStep};
pub use marks::TestMark;
pub use mock::{Mock, MockAnswer, MockBody, MockUse, RequestPattern, RequestTally, SentCheck};
pub use mock_json::MockJson;
pub use off_page::{is_about_request, is_off_page, subjects_read};
pub use overview::{BatchHead, BatchStatus, PastRun, history_key};
pub use page_script::{FilledScript, PageScript};
pub use phrases::{Definition, FailedPhrase, PhraseLayer, PhraseUse, Phrases};
pub use printable::{is_hazard, printable, printable_but};
pub use qualifiers::{Place, Qualifiers, REGION_ROLES, Scope};
pub use reading::{Reading, Readings};
pub use record::{Details, Record};
pub use recording::{RecordedAction, RecordedStep};
pub use request::{ApiBody, ApiPart, ApiRequest};
pub use response::ResponsePart;
pub use results::{AttemptResult, BatchResults, Failure, Repair, Summary, TestResult};
pub use sabotage::{PageText, Sabotage};
pub use simulation::{PERMISSIONS, Simulation, clock_time};
pub use site_data::{DataArea, DataChange, DataItem};
pub use site_data_steps::{checks_site_data, uses_site_data};
pub use spec::{
    BatchOptions, BatchSpec, Budget, RecordingMode, Role, RunSettings, Screenshots, StepSpec, TestSpec, Unit,
};
pub use subject::{Extreme, Subject};
pub use symptoms::{FailureKind, Symptoms};
pub use target::{By, Source, Target};
pub use text::{as_written, compile_pattern, endpoint, fits_wildcards, fold_space};
pub use trace::{
    ASSET_SCHEME, ConsoleLevel, ConsoleLine, NodePlace, NodeState, PageSnapshot, StepTrace, TraceLink, TraceMode,
    TracedAsset, TracedDocument, TracedNode, TracedRequest, pack_asset, traced_steps, unpack_asset,
};
pub use usage::Usage;
pub use users::{DEFAULT_USER, MOST_USERS, objection_to_user, switch_in, user_name};
pub use verdict::Verdict;
pub use wire::{FORMAT_VERSION, FormatError, LogError, decode, encode};
pub use words::{contains_whole, cuts_word, says, spoiled_occurrence_pattern};
pub use writes::{RepeatedWrite, Repetition, SentWrite, SentWrites};

use defaults::is_default;
