//! Giving fields their values, in the way that suits each kind, and real key input.

use serde::Serialize;
use serde_json::{Value, json};
use troupe_protocol::Target;

use super::frames::View;
use super::pointer::{Aim, Kind, Stroke, sent};
use super::search::{Search, Sought, Want};
use super::seen::{Seen, Tab};
use super::wait::{Deadline, Halt, Problem};
use super::{Session, keys};
use crate::{Miss, MissKind};

impl Session {
    /// Runs a function of the script that answers with a problem or nothing.
    pub(super) async fn prepare(&self, view: &View, function: &str, arguments: impl Serialize) -> Result<(), Halt> {
        Ok(self.script_in::<Sought<()>>(&view.world, function, arguments).await?.into_result()?)
    }

    pub(super) fn check_typing(&self, text: &str, url: &str) -> Result<(), Halt> {
        (self.typing_rule)(text, url).map_or(Ok(()), |why| Err(Miss::other(why, [url.to_owned()]).into()))
    }

    async fn press(&self, tab: &Tab, key: &str) -> Result<(), Halt> {
        let events = keys::chord(key).ok_or_else(|| Miss::other("there is no such key", [key.to_owned()]))?;
        self.begin_input(format!("pressed {key}"));
        self.send_input(tab, "Input.dispatchKeyEvent", events).await
    }

    pub(super) async fn press_in(&self, target: Option<&Target>, key: &str, deadline: Deadline) -> Result<(), Halt> {
        match target {
            Some(target) => drop(self.retry(deadline, || self.focus(target, Want::Control)).await?),
            None => self.require(deadline, Seen::is_settled).await?,
        }
        self.press(&self.tab()?, key).await
    }

    async fn focus(&self, target: &Target, want: Want) -> Result<View, Halt> {
        let (view, _) = self.aim(&Search::new(target, want), true).await?;
        self.prepare(&view, "focusAimed", (want == Want::Typeable,)).await.map(|()| view)
    }

    pub(super) async fn submit(&self, deadline: Deadline) -> Result<(), Halt> {
        let attempt = || async {
            let views = self.views_by_use().await?;
            self.uncover(&views).await?;
            let mut first_miss = None;
            for view in views {
                match self.script_in::<Sought<Aim>>(&view.world, "aimAtSubmit", ()).await?.into_result() {
                    Ok(aim) => return self.send_form(self.aim_through_frames(view, aim, Want::Any).await?).await,
                    Err(miss) if miss.found == "no form" => first_miss = first_miss.or(Some(miss)),
                    Err(miss) => return Err(miss.into()),
                }
            }
            Err(first_miss.map_or(Halt::Stale, Halt::Miss))
        };
        self.retry(deadline, attempt).await
    }

    async fn send_form(&self, (view, aim): (View, Aim)) -> Result<(), Halt> {
        if aim.kind == Kind::Other {
            return self.point(&view, &aim, Stroke::Click).await;
        }
        self.prepare(&view, "focusAimed", (false,)).await?;
        self.press(&view.tab, "Enter").await
    }

    pub(super) async fn set(&self, target: &Target, want: Want, value: &str, deadline: Deadline) -> Result<(), Halt> {
        let among = |words: [&str; 5]| words.contains(&value.to_lowercase().as_str());
        let (yes, no) = (among(["true", "yes", "on", "checked", "1"]), among(["false", "no", "off", "unchecked", "0"]));
        let search = match want {
            Want::Field | Want::Choice => Search::new(target, want).with_value(value),
            _ => Search::new(target, want),
        };
        let attempt = || async {
            let (view, aim) = self.aim(&search, true).await?;
            let tick = yes || aim.chosen;
            self.check_typing(value, &view.url)?;
            match aim.kind {
                Kind::Text if want != Want::Choice => self.type_into(&view, &aim, value).await?,
                Kind::Preset | Kind::Select => {
                    self.begin_input(format!("set {}", aim.portrait));
                    let function = if aim.kind == Kind::Select { "chooseInAimed" } else { "presetAimed" };
                    sent(self.prepare(&view, function, (value,)).await)?;
                }
                Kind::Slider => self.prepare(&view, "focusAimed", (false,)).await?,
                Kind::File => return Err(Miss::other("it takes files: use Upload", [aim.portrait]).into()),
                Kind::Checkable if !tick && !no => return Err(Miss::other("it takes yes or no", [aim.portrait]).into()),
                Kind::Checkable if aim.checked == tick => {}
                Kind::Checkable => self.point(&view, &aim, Stroke::Click).await?,
                Kind::Text | Kind::List | Kind::Other => {
                    self.script_in::<()>(&view.world, "beginChoice", (value,)).await?;
                    if aim.kind != Kind::List {
                        self.point(&view, &aim, Stroke::Click).await?;
                    }
                }
            }
            Ok((view, aim.kind, tick))
        };
        match self.retry(deadline, attempt).await? {
            (view, Kind::Checkable, tick) => self.retry(deadline, || self.confirm_checked(&view, tick)).await,
            (view, Kind::Text, _) if want != Want::Choice => self.confirm_typed(&view, value).await,
            (view, Kind::Text | Kind::List | Kind::Other, _) => self.choose(&view, value, deadline).await,
            (view, Kind::Slider, _) => self.slide(&view, value, deadline).await,
            (_, Kind::Preset | Kind::Select | Kind::File, _) => Ok(()),
        }
    }

    /// Clicks an option of the drop-down that has been opened. One that takes keys is first given the option's.
    async fn choose(&self, view: &View, option: &str, deadline: Deadline) -> Result<(), Halt> {
        let sought = || self.script_in::<Sought<Aim>>(&view.world, "aimAtOption", (option,));
        self.script_in::<()>(&view.world, "nextFrame", ()).await?;
        let is_absent = matches!(sought().await?, Sought::Missed(problem) if problem.unsure);
        if is_absent && self.script_in(&view.world, "selectFocused", ()).await? {
            self.send_keys(&view.tab, option).await?;
        }
        let attempt = || async {
            self.sweep(&Search::new(&Target::named(option), Want::Any), false).await?;
            if self.is_uncovering_due() {
                self.uncover(std::slice::from_ref(view)).await?;
            }
            let (view, aim) = self.aim_through_frames(view.clone(), sought().await?.into_result()?, Want::Any).await?;
            self.point(&view, &aim, Stroke::Click).await
        };
        self.retry(deadline, attempt).await
    }

    /// Moves a slider of the page's own making by its arrow keys.
    async fn slide(&self, view: &View, value: &str, deadline: Deadline) -> Result<(), Halt> {
        let wanted: f64 = value.trim().parse().map_err(|_| Miss::other("a slider, which takes a number", []))?;
        let read = || self.script_in::<Option<f64>>(&view.world, "aimedNumber", ());
        let start = read().await?.ok_or_else(|| Miss::other("a slider that does not tell its value", []))?;
        let (key, mut now) = (if start < wanted { "ArrowRight" } else { "ArrowLeft" }, start);
        self.begin_input(format!("moved a slider from {start}"));
        while (wanted - now) * (wanted - start) > 0.0 && !self.is_past(deadline) {
            self.send_input(&view.tab, "Input.dispatchKeyEvent", keys::chord(key).unwrap_or_default()).await?;
            if read().await? == Some(now) {
                self.script_in::<()>(&view.world, "nextFrame", ()).await?;
            }
            now = read().await?.unwrap_or(now);
        }
        if (now - wanted).abs() < 1e-9 {
            Ok(())
        } else {
            Err(Miss::other(format!("the slider stops at {now}"), []).into())
        }
    }

    async fn type_into(&self, view: &View, aim: &Aim, value: &str) -> Result<(), Halt> {
        self.prepare(view, "focusAimed", (true,)).await?;
        self.begin_input(format!("typed into {}", aim.portrait));
        // The last letter is a key press, for pages that listen for keys; a control character would be a command.
        let mut head = value.chars();
        let (head, keys) = match head.next_back() {
            None => ("", keys::chord("Delete")),
            Some(last) if last.is_control() => (value, keys::chord("End")),
            Some(last) => (head.as_str(), Some(keys::typing(last).into())),
        };
        let inserted = (!head.is_empty()).then(|| json!({"text": head}));
        self.send_input(&view.tab, "Input.insertText", inserted).await?;
        self.send_input(&view.tab, "Input.dispatchKeyEvent", keys.unwrap_or_default()).await
    }

    pub(super) async fn type_keys(&self, target: Option<&Target>, text: &str, deadline: Deadline) -> Result<(), Halt> {
        let focused = || async {
            let views = self.staying_views().await?;
            self.uncover(&views).await?;
            for view in views {
                if self.script_in(&view.world, "takesKeys", ()).await? {
                    return Ok(view);
                }
            }
            Err(Miss::other("no field has the focus", []).into())
        };
        let view = match target {
            Some(target) => self.retry(deadline, || self.focus(target, Want::Typeable)).await?,
            None => self.retry(deadline, focused).await?,
        };
        self.check_typing(text, &view.url)?;
        self.send_keys(&view.tab, text).await?;
        if target.is_some() { self.confirm_typed(&view, text).await } else { Ok(()) }
    }

    /// Each after the page has answered the last, as by moving the focus on.
    async fn send_keys(&self, tab: &Tab, text: &str) -> Result<(), Halt> {
        self.begin_input("typed key by key".to_owned());
        for letter in text.chars() {
            let events: Vec<Value> = match letter {
                '\n' => keys::chord("Enter").unwrap_or_default(),
                '\t' => keys::chord("Tab").unwrap_or_default(),
                _ => keys::typing(letter).into(),
            };
            self.send_input(tab, "Input.dispatchKeyEvent", events).await?;
            sent(self.script::<()>("afterTasks", ()).await)?;
        }
        Ok(())
    }

    async fn confirm_typed(&self, view: &View, value: &str) -> Result<(), Halt> {
        if !self.watcher.seen().is_ready() {
            return Ok(());
        }
        let problem = sent(self.script_in::<Option<Problem>>(&view.world, "checkTyped", (value,)).await)?.flatten();
        problem.map_or(Ok(()), |problem| Err(problem.into_miss(MissKind::Other).into()))
    }

    async fn confirm_checked(&self, view: &View, wanted: bool) -> Result<(), Halt> {
        match sent(self.script_in::<Option<bool>>(&view.world, "aimedIsChecked", ()).await)?.flatten() {
            Some(checked) if checked != wanted => Err(Miss::other("a click did not change it", []).into()),
            _ => Ok(()),
        }
    }
}
