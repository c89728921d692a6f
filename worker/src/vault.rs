//! Saved cookies and storage on their way to and from the store: without secrets, and encrypted if there is a key.

use chacha20poly1305::aead::{Aead, Generate};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305, XNonce};
use sha2::{Digest, Sha256};
use troupe_browser::SavedState;
use troupe_protocol::{FormatError, decode, encode};

use crate::json::map_texts;
use crate::{MissingSecret, Secrets};

/// Starts an encrypted blob, before its nonce. A plain one starts with `{`.
const MAGIC: &[u8] = b"troupe-xchacha20poly1305-1\n";
const NONCE_LENGTH: usize = 24;

#[derive(Clone, Default)]
pub struct Vault(Option<XChaCha20Poly1305>);

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VaultError {
    #[error("the saved browser state is encrypted, and TROUPE_KEY is not set")]
    NoKey,
    #[error("the saved browser state was encrypted with another TROUPE_KEY, or is damaged")]
    WrongKey,
    #[error("the saved browser state {0}")]
    Unreadable(#[from] FormatError),
    #[error("the saved browser state cannot be restored: {0}")]
    Secret(#[from] MissingSecret),
}

impl Vault {
    pub fn from_env() -> Self {
        let key = std::env::var_os("TROUPE_KEY").filter(|key| !key.is_empty());
        key.map(|key| Self::with_key(key.as_encoded_bytes())).unwrap_or_default()
    }

    /// `key` is hashed but not stretched, so it must be random, and not a word.
    pub fn with_key(key: &[u8]) -> Self {
        let digest: [u8; 32] = Sha256::new().chain_update(MAGIC).chain_update(key).finalize().into();
        Self(Some(XChaCha20Poly1305::new(&digest.into())))
    }

    pub(crate) fn seal(&self, state: &SavedState, secrets: &Secrets) -> Vec<u8> {
        let Ok(concealed) =
            map_texts::<std::convert::Infallible>(serde_json::json!(state), &|text| Ok(secrets.conceal(text)));
        let plain = encode(&concealed).into_bytes();
        let Some(cipher) = &self.0 else { return plain };
        let nonce = XNonce::generate();
        let encrypted = cipher.encrypt(&nonce, plain.as_slice()).expect("only hundreds of gigabytes are refused");
        [MAGIC, &nonce, &encrypted].concat()
    }

    pub(crate) fn open(&self, blob: &[u8], secrets: &Secrets) -> Result<SavedState, VaultError> {
        let plain = match blob.strip_prefix(MAGIC) {
            None => blob.to_vec(),
            Some(rest) => {
                let cipher = self.0.as_ref().ok_or(VaultError::NoKey)?;
                let (nonce, encrypted) = rest.split_first_chunk::<NONCE_LENGTH>().ok_or(VaultError::WrongKey)?;
                cipher.decrypt(&(*nonce).into(), encrypted).map_err(|_| VaultError::WrongKey)?
            }
        };
        let revealed = map_texts(decode(&String::from_utf8_lossy(&plain))?, &|text| secrets.reveal(text))?;
        Ok(serde_json::from_value(revealed).map_err(|error| FormatError::Damaged(error.to_string()))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn state_comes_back_whole_and_only_with_its_key() {
        let secrets: Secrets = [("PW".to_owned(), "hunter 2".to_owned())].into_iter().collect();
        let cookies = serde_json::json!({"cookies": [{"name": "sid", "value": "token-7 hunter%202"}]});
        let state: SavedState = serde_json::from_value(cookies).unwrap();
        let readable = |blob: &[u8]| String::from_utf8_lossy(blob).into_owned();

        let plain = Vault::default().seal(&state, &secrets);
        assert!(readable(&plain).contains("token-7") && !readable(&plain).contains("hunter"));
        let vault = Vault::with_key(b"one");
        let sealed = vault.seal(&state, &secrets);
        assert!(!readable(&sealed).contains("token-7"));
        assert!([plain, sealed.clone()].iter().all(|blob| vault.open(blob, &secrets).is_ok_and(|back| back == state)));
        assert!(matches!(Vault::default().open(&sealed, &secrets), Err(VaultError::NoKey)));
        assert!(matches!(Vault::with_key(b"two").open(&sealed, &secrets), Err(VaultError::WrongKey)));
    }
}
