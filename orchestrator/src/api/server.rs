//! Starting and stopping a server.

use std::io;
use std::net::SocketAddr;

use actix_web::dev::ServerHandle;
use actix_web::middleware::from_fn;
use actix_web::web::{self, Data, ServiceConfig};
use actix_web::{App, HttpServer};
use troupe_worker::Host;

use super::call::Service;
use super::guard::{guard, safety_headers};
use super::token::Token;
use super::{openapi, routes, sign_in};
use crate::supervisor::Metrics;

/// They only move bytes: calls are worked on elsewhere.
const HTTP_THREADS: usize = 2;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    #[error("{0} is not a loopback address, and whoever reaches it could run tests here: set TROUPE_TOKEN")]
    Exposed(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
}

/// It must be started within an actix system on a multi-threaded runtime, and handles no signal.
pub struct Server {
    address: SocketAddr,
    handle: ServerHandle,
}

impl Server {
    /// Whether a server may listen there.
    pub fn check(address: SocketAddr, token: Option<&Token>) -> Result<(), ServerError> {
        let is_safe = token.is_some() || address.ip().to_canonical().is_loopback();
        if is_safe { Ok(()) } else { Err(ServerError::Exposed(address)) }
    }

    /// Serves the whole API. `metrics` are those of this process's supervisor.
    pub fn start(address: SocketAddr, token: Option<Token>, host: Host, metrics: Metrics) -> Result<Self, ServerError> {
        Self::check(address, token.as_ref())?;
        let (service, host) = (Data::new(Service::new(host.clone(), metrics)), Data::new(host));
        let token = token.map(Data::new);
        let app = move || {
            App::new()
                .app_data(service.clone())
                .app_data(host.clone())
                .configure(|config| api(token.as_ref(), config))
                .configure(crate::dashboard::routes)
                .default_service(web::to(routes::unknown))
                .wrap(from_fn(guard))
                .wrap(safety_headers())
        };
        let server = HttpServer::new(app).workers(HTTP_THREADS).tcp_nodelay(true).disable_signals().bind(address);
        let server = server.map_err(|error| ServerError::Listen(address, error))?;
        Ok(Self::running(server.addrs()[0], server.run()))
    }

    /// Serves `/metrics` and `/healthz` alone, to anyone: they tell only counts.
    pub fn for_metrics(address: SocketAddr, host: Host, metrics: Metrics) -> Result<Self, ServerError> {
        let service = Data::new(Service::new(host, metrics));
        let app = move || {
            App::new()
                .app_data(service.clone())
                .configure(|config| routes::register(routes::of_a_metrics_port(), config))
        };
        let server = HttpServer::new(app).workers(1).disable_signals().bind(address);
        let server = server.map_err(|error| ServerError::Listen(address, error))?;
        Ok(Self::running(server.addrs()[0], server.run()))
    }

    fn running(address: SocketAddr, server: actix_web::dev::Server) -> Self {
        let handle = server.handle();
        actix::spawn(server);
        Self { address, handle }
    }

    /// With the port that it got, where it asked for any.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Takes no more connections, and waits for those that are open. A stream may stay open for long.
    pub async fn stop(&self) {
        self.handle.stop(true).await;
    }
}

fn api(token: Option<&Data<Token>>, config: &mut ServiceConfig) {
    let mut operations = routes::all();
    operations.extend(openapi::operations());
    if let Some(token) = token {
        config.app_data(token.clone());
        operations.extend(sign_in::operations());
    }
    routes::register(operations, config);
}
