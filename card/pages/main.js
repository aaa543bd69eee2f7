import { themeSheet } from '../theme.js';
import { benchPage } from './bench_page.js';
import { listPage } from './list_page.js';
import { livePage } from './live_page.js';
import { pageSheet } from './page_style.js';
import { reportPage } from './report_page.js';
import { transcriptPage } from './transcript_page.js';

/** @type {import("../types.js").PageData} */
const pageData = JSON.parse(document.getElementById('data')?.textContent ?? '');
const PAGES = { transcript: transcriptPage, report: reportPage, live: livePage, list: listPage, bench: benchPage };

document.adoptedStyleSheets = [themeSheet, pageSheet];
PAGES[pageData.kind](pageData);
