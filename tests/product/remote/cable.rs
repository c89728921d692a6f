//! A relay between a worker and its workspace, which a test can stall or cut.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, tcp};
use tokio::runtime::Runtime;
use tokio::sync::watch;

pub struct Cable {
    pub url: String,
    stalled: watch::Sender<bool>,
    cuts: watch::Sender<()>,
    _runtime: Runtime,
}

impl Cable {
    pub fn to(address: String) -> Self {
        let (runtime, stalled, cuts) = (Runtime::new().unwrap(), watch::Sender::new(false), watch::Sender::new(()));
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (url, senders) = (format!("http://{}", listener.local_addr().unwrap()), (stalled.clone(), cuts.clone()));
        runtime.spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let Ok(far) = TcpStream::connect(&address).await else { continue };
                let (stalled, mut cut) = (senders.0.subscribe(), senders.1.subscribe());
                let [(from_near, to_near), (from_far, to_far)] = [near, far].map(|end| {
                    end.set_nodelay(true).unwrap();
                    end.into_split()
                });
                tokio::spawn(async move {
                    tokio::select! {
                        () = carry(from_near, to_far, stalled.clone()) => {}
                        () = carry(from_far, to_near, stalled) => {}
                        _ = cut.changed() => {}
                    }
                });
            }
        });
        Self { url, stalled, cuts, _runtime: runtime }
    }

    pub fn stall(&self, stalled: bool) {
        self.stalled.send_replace(stalled);
    }

    /// New connections go through.
    pub fn cut(&self) {
        self.cuts.send_replace(());
    }
}

async fn carry(mut from: tcp::OwnedReadHalf, mut to: tcp::OwnedWriteHalf, mut stalled: watch::Receiver<bool>) {
    let mut bytes = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut bytes).await {
        if stalled.wait_for(|stalled| !stalled).await.is_err() || to.write_all(&bytes[..length]).await.is_err() {
            return;
        }
    }
}
