//! A thread's events as server-sent events.

use std::convert::Infallible;

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::Bytes;
use tokio::sync::{OwnedSemaphorePermit, watch};

use super::call::{Answer, Answered, Call, MAX_POSITION, number};
use super::feed::Log;
use super::limits::{KEEP_ALIVE, MAX_STREAMS};
use super::refusal::Refusal;
use super::threads::find;

pub(super) const EVENT_STREAM: &str = "text/event-stream";

pub(super) struct Reader {
    log: watch::Receiver<Log>,
    next: usize,
    _place: OwnedSemaphorePermit,
}

pub(super) async fn open(call: Call) -> Answered {
    let last = call.header("Last-Event-ID")?.map(|id| number("Last-Event-ID", id, 0..=MAX_POSITION)).transpose()?;
    let next = last.map_or(call.start()?, |last| last + 1) as usize;
    let (mut log, place) = call.service.feeds.join(&find(&call).await?.0).ok_or_else(|| {
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, format!("this server has its {MAX_STREAMS} streams open"))
    })?;
    // An `EventSource` connects again whenever a stream ends, until it is told that there is no content.
    if last.is_some() && log.changed().await.is_ok() && log.borrow().ended && log.borrow().frames.len() <= next {
        return Ok(Answer::NoContent);
    }
    Ok(Answer::Stream(Reader { log, next, _place: place }))
}

impl Reader {
    pub fn response(self) -> HttpResponse {
        let frames = futures::stream::unfold(self, async |mut reader| {
            reader.next_frame().await.map(|frame| (Ok::<_, Infallible>(frame), reader))
        });
        // Without the header, nginx holds a stream back until its buffer is full.
        HttpResponse::Ok().content_type(EVENT_STREAM).insert_header(("X-Accel-Buffering", "no")).streaming(frames)
    }

    async fn next_frame(&mut self) -> Option<Bytes> {
        let wanted = self.next;
        let news = self.log.wait_for(|log| log.ended || log.frames.len() > wanted);
        let Ok(log) = tokio::time::timeout(KEEP_ALIVE, news).await else {
            return Some(Bytes::from_static(b": keep-alive\n\n"));
        };
        self.next += 1;
        log.ok()?.frames.get(wanted).cloned()
    }
}
