//! Pictures to compare with baselines: of a page that has settled, and is held still meanwhile.

use std::time::Duration;

use serde::Deserialize;
use troupe_protocol::{Look, PagePart, Pictured};

use super::screenshot::{IsSecret, without_secrets};
use crate::cdp::browser::{self, Version};
use crate::cdp::input::Point;
use crate::cdp::picture::{self, Area};
use crate::cdp::runtime;
use crate::check::explain::with_pages_words;
use crate::find::scopes::require_scopes;
use crate::find::search::{Search, Want, call_on_target};
use crate::find::settling::{Finding, require_settled};
use crate::find::shadows::adopt_closed_roots;
use crate::find::views::{View, call_in_each, point_in_tab, staying_views};
use crate::input::dialogs::accept_open_dialog;
use crate::live::script::{SearchResult, call_script, call_script_in};
use crate::live::wait::{retry, run_step};
use crate::live::{Deadline, Halt, Page};
use crate::{BrowserError, Miss};

/// Chromium cannot be relied on to draw more at once.
const LONGEST_SIDE: f64 = 16_384.0;
const MOST_PIXELS: f64 = 16_000_000.0;
/// Beyond the step's time-out, which is for the page and not for drawing and encoding it.
const TIME_TO_DRAW: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    pub png: Vec<u8>,
    /// The browser, system and viewport, as in `chromium-linux-1280x720`.
    pub variant: String,
}

#[derive(Deserialize)]
struct Layout {
    view: Area,
    document: Area,
    /// The viewport as it was set. A phone lays some pages out wider.
    screen: (u32, u32),
    scale: f64,
}

#[derive(Deserialize)]
struct Placed {
    #[serde(flatten)]
    middle: Point,
    width: f64,
    height: f64,
}

/// Lets the documents go on when it is dropped, also where the picture is given up.
struct Stillness<'a> {
    page: &'a Page,
    views: &'a [View],
}

impl Drop for Stillness<'_> {
    fn drop(&mut self) {
        self.views.iter().for_each(|view| self.page.send(runtime::run(&view.world, "endPicture()")));
    }
}

/// `look` has its placeholders filled in. The inner error is the page's fault.
pub(crate) async fn picture(
    page: &Page,
    look: &Look,
    is_secret: Option<IsSecret<'_>>,
    timeout: Duration,
) -> Result<Result<Picture, Miss>, BrowserError> {
    page.search_memory().begin_step(timeout);
    page.recall().begin_step(timeout);
    let work = async {
        let deadline = page.deadline(timeout);
        accept_open_dialog(page).await?;
        retry(page, deadline, || take(page, look, is_secret, deadline)).await
    };
    let outcome = run_step(page, timeout.saturating_add(TIME_TO_DRAW), Box::pin(work)).await?;
    with_pages_words(page, outcome).await
}

async fn take(page: &Page, look: &Look, is_secret: Option<IsSecret<'_>>, deadline: Deadline) -> Result<Picture, Halt> {
    // The page may look right only because the last action has yet to change it.
    require_settled(page, deadline).await?;
    let tab = page.tab()?;
    if tab.unreachable {
        return Err(Miss::other("the browser's error page for", [tab.url]).into());
    }
    let views = &staying_views(page).await?;
    adopt_closed_roots(page, views).await?;
    let _stillness = Stillness { page, views };
    call_in_each::<()>(page, views, "beginPicture", ()).await?;
    for part in &look.ignored {
        let _confined = page.confine(&part.scopes);
        call_in_each::<()>(page, &staying_views(page).await?, "leaveOutOfPicture", (&part.target,)).await?;
    }
    for loaded in call_in_each::<SearchResult<()>>(page, views, "loadForPicture", ()).await? {
        loaded.into_result()?;
    }
    let holder = match &look.of {
        Pictured::Part(part) => Some(choose(page, part).await?),
        Pictured::Page => call_script::<()>(page, "scrollToOrigin", ()).await.map(|()| None)?,
        _ => None,
    };
    call_in_each::<()>(page, views, "stillForPicture", ()).await?;
    let (area, layout) = measure(page, &look.of, holder.as_ref()).await?;
    let png = without_secrets(page, is_secret, |channel| picture::png(channel, area, layout.view)).await?;
    if !page.is_ready() || page.tab()?.world != tab.world {
        return Err(Halt::Stale);
    }
    Ok(Picture { png, variant: variant(&page.call(browser::version()).await?, &layout) })
}

/// Has the script of the frame that holds `part` keep it, and bring it into view.
async fn choose(page: &Page, part: &PagePart) -> Result<View, Halt> {
    let _confined = page.confine(&part.scopes);
    if let Some(target) = &part.target {
        let (view, finding): (_, Finding) =
            call_on_target(page, &Search::new(target, Want::Any), "pictureElement", &[]).await?;
        finding.admit_loose_matches(page)?;
        return Ok(view);
    }
    require_scopes(page).await?;
    let views = staying_views(page).await?;
    let counts: Vec<usize> = call_in_each(page, &views, "pictureRegion", ()).await?;
    match counts.iter().sum() {
        0 | 1 => views.into_iter().zip(counts).find(|(_, count)| *count == 1).map(|(view, _)| view).ok_or(Halt::Stale),
        many => Err(Miss::other(format!("{many} equal matches; say which, as in \"the first\""), []).into()),
    }
}

/// `holder` is the frame of the part that is pictured, if a part is.
async fn measure(page: &Page, of: &Pictured, holder: Option<&View>) -> Result<(Area, Layout), Halt> {
    let mut placed = None;
    if let Some(view) = holder {
        let own: Placed = call_script_in(page, &view.world, "placeOfPictured", ()).await?;
        placed = Some(Placed { middle: point_in_tab(page, view, own.middle, false).await?, ..own });
    }
    let layout: Layout = call_script(page, "layoutForPicture", ()).await?;
    let area = match placed {
        // The size is rounded by itself, so that it does not depend on where the part lies.
        Some(Placed { middle, width, height }) => Area {
            x: (layout.view.x + middle.x - width / 2.0).round(),
            y: (layout.view.y + middle.y - height / 2.0).round(),
            width: width.round(),
            height: height.round(),
        },
        None if *of == Pictured::Page => layout.document,
        None => layout.view,
    };
    let (width, height) = (area.width * layout.scale, area.height * layout.scale);
    if width < 1.0 || height < 1.0 {
        return Err(Miss::other("it has no width or no height", []).into());
    } else if width.max(height) > LONGEST_SIDE || width * height > MOST_PIXELS {
        let limit = format!("{LONGEST_SIDE} on a side and {} million in all", MOST_PIXELS / 1e6);
        let found = format!("{width}x{height} pixels, over the limit of {limit}; compare the screen or a part");
        return Err(Miss::other(found, []).into());
    }
    Ok((area, layout))
}

/// By what the browser says of itself, since it may run on another machine. Its version is left out, or every update
/// would need new baselines.
fn variant(Version { product, user_agent }: &Version, layout: &Layout) -> String {
    let browser = match product.split('/').next().unwrap_or_default() {
        "HeadlessChrome" => "headless".to_owned(),
        "Chrome" => "chromium".to_owned(),
        other => other.chars().filter(char::is_ascii_alphanumeric).take(20).collect::<String>().to_lowercase(),
    };
    let systems = [("Macintosh", "macos"), ("Windows", "windows"), ("Linux", "linux")];
    let system = systems.iter().find(|(word, _)| user_agent.contains(word)).map_or("other", |(_, system)| system);
    let scale = if layout.scale > 1.0 { format!("@{}x", layout.scale.round()) } else { String::new() };
    format!("{browser}-{system}-{}x{}{scale}", layout.screen.0, layout.screen.1)
}
