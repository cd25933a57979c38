// What our scripts rely on in Streamlit's markup.

export const DOWNLOAD_BUTTON = ".stDownloadButton button";
export const PAGE_LINK = ".stPageLink a";
export const BUTTON = ".stButton button, .stFormSubmitButton button";
export const MENU_LINK = "[data-testid=stTopNavLink]";
export const CONTAINER = "[data-testid=stVerticalBlock]";
export const OPEN_SIDEBAR = "[data-testid=stExpandSidebarButton]";
export const CLOSE_SIDEBAR = "[data-testid=stSidebarCollapseButton] button";
