//! Markup that is common on real sites, and that invites a wrong pass or a wrong failure.

use crate::cases::Cases;

#[test]
fn ordinary_markup_is_read_as_a_person_reads_it() {
    let mut cases = Cases::new();
    let modal = "<button>Delete</button><dialog id=d><button onclick=\"d.close(); say('Gone')\">Delete</button></dialog><script>d.showModal()</script>";
    cases.passes("a modal's button", modal, &[r#"Click "Delete""#, r#"Verify "Gone" is visible"#]);
    let price =
        "<div style='display:flex'><span>$</span><span>19</span></div><p><mark style='padding:3px'>Ket</mark>tle";
    cases.passes("a price in parts", price, &[r#"Verify "$19" is visible"#, r#"Verify "Kettle" is visible"#]);
    let boxes = "<span style='display:inline-block;width:200px'>Step 3 of 4</span><span>12ms</span>";
    cases.passes("boxes on a line", boxes, &[r#"Verify "Step 3 of 4" is visible"#]);
    let dressed = "<a href='#done' style='background:navy'>Save</a>";
    let steps = [
        r#"Verify the "Save" button is visible"#,
        r#"Click the "Save" button"#,
        r##"Verify the URL contains "#done""##,
    ];
    cases.passes("a link dressed as a button", dressed, &steps);
    let card =
        |name| format!("<div class=card><h3>{name}</h3><button onclick=\"say('Got {name}')\">Add</button></div>");
    let cards = format!("<ul><li>Kettle</ul><main>{}{}</main>", card("Mug"), card("Kettle"));
    cases.passes(
        "a card whose name is in a list too",
        &cards,
        &[r#"Click "Add" in the row "Kettle""#, r#"Verify "Got Kettle" is visible"#],
    );
    let terms = "<label><input type=checkbox hidden onchange=\"say('Ticked')\">I <a href=/login>accept the very long terms</a></label>";
    cases.passes("a link in a label", terms, &[r#"Check "I accept""#, r#"Verify "Ticked" is visible"#]);
    let radios = "<label><input type=radio name=size value=s>Small</label><label><input type=radio name=size value=l onchange=\"say('Picked')\">Large</label>";
    cases.passes("a group of radio buttons", radios, &["Fill form: size=Large", r#"Verify "Picked" is visible"#]);
    let styled = "<label for=c>Country</label><select id=c style='position:absolute;clip:rect(0 0 0 0)'><option>Chad<option>Peru</select>";
    cases.passes(
        "a styled drop-down",
        styled,
        &[r#"Select "Peru" from "Country""#, r#"Verify "Country" has value "Peru""#],
    );
    cases.site.page(
        "/popup",
        "<h1>In the popup</h1><button onclick='close()'>Done</button><button onclick='window.close()'>Leave</button>",
    );
    let steps = [r#"Click "Open""#, r#"Verify "In the popup" is visible"#, r#"Verify the URL contains "/popup""#];
    cases.passes("a link to a new tab", "<a href=/popup target=_blank>Open</a>", &steps);
    let steps = [&steps[..], &[r#"Click "Leave""#, r#"Verify "Open" is visible"#]].concat();
    cases.passes("a popup that closes itself", "<button onclick=\"window.open('/popup')\">Open</button>", &steps);
    cases.passes(
        "a dialog",
        "<button onclick=\"confirm('Sure?') && say('Sure')\">Go</button>",
        &[r#"Click "Go""#, r#"Verify "Sure" is visible"#],
    );
    cases.check();
}

#[test]
fn ordinary_faults_do_not_pass() {
    let mut cases = Cases::new();
    let chained = "<button onclick=\"fetch('/slow?ms=150').then(() => fetch('/slow?ms=250')).then(() => say('Error'))\">Load</button>";
    cases.fails(
        "an error after two fetches",
        chained,
        &[r#"Click "Load""#, r#"Verify "Error" is not visible"#],
        &["visible"],
    );
    let hung = "<button onclick=\"fetch('/slow?ms=3600000', {method: 'POST'})\">Order</button>";
    cases.fails("a last write with no answer", hung, &[r#"Click "Order""#], &["no answer", "POST"]);
    cases.fails(
        "a frozen field",
        "<input aria-label=Qty value=1 oninput='this.value=1'>",
        &[r#"Fill "Qty" with "5""#],
        &["did not take"],
    );
    cases.fails(
        "a read-only date",
        "<input type=date aria-label=Day readonly>",
        &[r#"Fill "Day" with "2020-01-02""#],
        &["read-only"],
    );
    cases.fails(
        "no answer for a checkbox",
        "<input type=checkbox name=terms>",
        &["Fill form: terms=perhaps"],
        &["yes or no"],
    );
    let next = "<script>history.replaceState(0, '', '?next=%2Fdashboard')</script>";
    cases.fails("a path in the query", next, &[r#"Verify the URL contains "/dashboard""#], &["next="]);
    cases.fails(
        "an error in a frame",
        "<iframe srcdoc='<p>Card declined'></iframe>",
        &[r#"Verify "Card declined" is not visible"#],
        &["declined"],
    );
    let drawer = "<style>body{overflow-x:hidden}</style><p>Page<div style='position:absolute;left:100%;top:0;width:200px'>Drawer</div>";
    cases.fails("a closed drawer", drawer, &[r#"Verify "Drawer" is visible"#], &["hidden"]);
    let others = "<main><p>Bob was removed</p><table><tr><td>Alice<td><button>Delete</button></table></main>";
    cases.fails("another's row", others, &[r#"Click "Delete" in the row "Bob""#], &["no match"]);
    let columns = "<div style='display:flex'><div style='flex:1'>1</div><div style='flex:1'>0 items</div></div>";
    cases.fails("two columns", columns, &[r#"Verify "10 items" is visible"#], &["no such text"]);
    cases.check();
}
