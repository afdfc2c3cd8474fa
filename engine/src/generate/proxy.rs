//! Chooses the proxy for a URL from environment variables, by the same rules as curl.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::http::Uri;

const USUAL_PORT: u16 = 1080;

/// The proxy to use for `uri`, if any. `variable` looks up an environment variable.
pub(super) fn proxy_for(uri: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<String> {
    let first_of = |names: &[&str]| names.iter().find_map(|name| variable(name).filter(|value| !value.is_empty()));
    let host = uri.host()?.trim_matches(['[', ']']).trim_end_matches('.').to_lowercase();
    if first_of(&["no_proxy", "NO_PROXY"]).is_some_and(|exceptions| is_excepted(&host, &exceptions.to_lowercase())) {
        return None;
    }
    // HTTP_PROXY does not count, because a web server sets it from a request's header.
    let of_scheme: &[_] =
        if uri.scheme_str() == Some("https") { &["https_proxy", "HTTPS_PROXY"] } else { &["http_proxy"] };
    let proxy = first_of(of_scheme).or_else(|| first_of(&["all_proxy", "ALL_PROXY"]))?;
    let lacks_port = proxy.parse::<Uri>().is_ok_and(|uri| uri.port().is_none() && uri.scheme_str() != Some("https"));
    Some(if lacks_port { format!("{}:{USUAL_PORT}", proxy.trim_end_matches('/')) } else { proxy })
}

/// Whether `host` matches the `no_proxy` list. A domain also matches its subdomains. An IP address may have a prefix
/// length, as in `10.0.0.0/8`.
fn is_excepted(host: &str, exceptions: &str) -> bool {
    let matches = |entry: &str| match host.parse::<IpAddr>() {
        Ok(address) => {
            entry.parse() == Ok(address) || entry.parse().is_ok_and(|network: IpNet| network.contains(&address))
        }
        Err(_) => format!(".{host}").ends_with(&format!(".{}", entry.trim_matches('.'))),
    };
    exceptions == "*" || exceptions.split([',', ' ']).any(matches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variables_mean_what_they_mean_to_curl() {
        let table = [
            ("https://a.example", "https_proxy=http://p:1 all_proxy=socks5://q:2", Some("http://p:1")),
            ("https://a.example", "HTTPS_PROXY=http://p:1 https_proxy=q:2", Some("q:2")),
            ("https://a.example", "http_proxy=http://p:1", None),
            ("http://a.example", "https_proxy=http://p:1 HTTP_PROXY=http://p:1", None),
            ("http://a.example", "http_proxy= ALL_PROXY=socks5://q", Some("socks5://q:1080")),
            ("https://api.a.example", "https_proxy=p:1 no_proxy=other,.A.example", None),
            ("https://aa.example", "https_proxy=p:1 no_proxy=a.example", Some("p:1")),
            ("https://192.0.2.7", "https_proxy=p:1 NO_PROXY=192.0.2.0/24", None),
            ("https://192.0.2.7", "https_proxy=p:1 no_proxy=2.7", Some("p:1")),
            ("https://a.example", "https_proxy=p:1 no_proxy=*", None),
        ];
        for (address, settings, proxy) in table {
            let variable = |name: &str| {
                Some(settings.split(' ').find_map(|setting| setting.strip_prefix(name)?.strip_prefix('='))?.into())
            };
            assert_eq!(proxy_for(&address.parse().unwrap(), variable).as_deref(), proxy, "{address} {settings}");
        }
    }
}
