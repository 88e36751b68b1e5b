//! Keeps fetches away from this machine and its network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

#[derive(Debug, thiserror::Error)]
#[error("the address is private")]
pub struct PrivateAddress;

/// Refuses a name with any private address. The client connects to the very addresses checked
/// here, so a second DNS answer cannot swap them.
pub struct PublicResolver;

impl Resolve for PublicResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses: Vec<SocketAddr> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !addresses.iter().all(|address| is_public(address.ip())) {
                return Err(PrivateAddress.into());
            }
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}

/// The address that a URL gives in place of a name. No resolver sees it.
pub fn literal(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
    }
}

/// An entry is `host`, for any port, or `host:port`.
pub fn is_allowed(url: &Url, allow_hosts: &[String]) -> bool {
    let (Some(host), Some(port)) = (url.host_str(), url.port_or_known_default()) else { return false };
    let spellings = [host, host.trim_matches(['[', ']']), &format!("{host}:{port}")];
    allow_hosts.iter().any(|entry| spellings.iter().any(|spelling| entry.trim().eq_ignore_ascii_case(spelling)))
}

pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let reserved = matches!(
        address.octets(),
        [0 | 224.., ..] // this network; multicast and above
            | [100, 64..=127, ..] // carrier NAT
            | [192, 0, 0, _] // protocol assignments
            | [192, 88, 99, _] // 6to4 relays
            | [198, 18 | 19, ..] // benchmarks
            | [168, 63, 129, 16] // Azure's host agent
    );
    !(reserved
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let embedded = |high: u16, low: u16| is_public_v4(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        // IPv4-mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            embedded(high, low)
        }
        // Protocol assignments (Teredo among them) and documentation.
        [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x3fff, 0..=0xfff, ..] => false,
        [first, ..] => (0x2000..=0x3fff).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 192.168.1.1 \
            192.0.0.8 198.19.0.1 203.0.113.1 224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 \
            64:ff9b::10.0.0.1 64:ff9b:1::1 2002:c0a8:101::1 2001::1 2001:db8::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        for address in private.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in "1.2.3.4 100.128.0.1 172.32.0.1 223.1.1.1 2600::1 ::ffff:1.2.3.4 64:ff9b::1.2.3.4".split(' ') {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn other_spellings_of_an_address_are_literals_too() {
        for url in ["http://2130706433/", "http://0x7f.1/", "http://0177.0.0.1/", "http://127.0.0.1./"] {
            assert_eq!(literal(&Url::parse(url).unwrap()), Some(Ipv4Addr::LOCALHOST.into()), "{url}");
        }
    }

    #[test]
    fn an_allowed_host_matches_whole() {
        let hosts = ["Wiki.test", "git.test:8443", "::1"].map(String::from);
        let allowed = |url| is_allowed(&Url::parse(url).unwrap(), &hosts);
        assert_eq!(["http://wiki.test:81/", "https://git.test:8443/", "http://[::1]/"].map(allowed), [true; 3]);
        assert_eq!(["http://a.wiki.test/", "https://git.test/", "http://wiki.test@b.test/"].map(allowed), [false; 3]);
    }
}
