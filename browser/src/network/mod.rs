//! A page's requests: which may change the site, what began each, which a step waits for, and which may go out.
//! Only the tunnel does I/O.

mod causes;
mod effect;
mod gate;
mod graphql;
mod interception;
mod mocks;
mod sent;
mod traffic;
mod tunnel;

pub use causes::Cause;
pub use effect::is_write;
pub(crate) use effect::{Effect, Outgoing};
pub use gate::{HeldWrite, WriteGate};
pub(crate) use interception::{Approver, Decision, GateMode, Interception, PendingWrite, Resumption, Ruling};
pub use mocks::{MockReply, MockRule};
pub(crate) use mocks::{Mocks, StandIn};
pub use sent::fits_request;
pub(crate) use traffic::{Inspection, NewRequest, Request, Traffic};
pub(crate) use tunnel::{EgressPolicy, LastFailure, Tunnel, TunnelAddresses};
