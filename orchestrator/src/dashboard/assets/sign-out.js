// Offers to sign out. A server that has no token serves this file empty.
document.getElementById("sign-out")?.removeAttribute("hidden");
