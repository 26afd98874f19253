"""The main jobs through nginx, with TLS and under a path, in Chromium and in Firefox."""

import os
import socket
import subprocess
from contextlib import suppress

import pytest
from classes import betting
from playwright.sync_api import expect
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait
from serving import Server
from support import wait_until
from tools import needed

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log off; client_body_temp_path .; proxy_temp_path .;
    fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{
        listen 127.0.0.1:{outer} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location /arena/ {{
            proxy_pass http://127.0.0.1:{inner}{strips};
            proxy_set_header X-Forwarded-For $remote_addr; proxy_set_header X-Forwarded-Proto https;
        }}
    }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def behind_nginx(desk, strips):
    outer, inner = free_port(), free_port()
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=arena"
    names = "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [needed("openssl"), *certificate.split(), *names], cwd=desk.folder, check=True, capture_output=True
    )
    settings = desk.write("nginx.conf", NGINX.format(outer=outer, inner=inner, strips=strips))
    desk.start("-p", desk.folder, "-c", settings, command=[needed("nginx")])
    wait_until(lambda: answers(outer))
    desk.plain_bots(2)
    desk.league("seats = 2", matches=60)
    return Server(desk, "--port", inner, "--join-code", "mango", "--url", f"https://127.0.0.1:{outer}/arena/")


@pytest.mark.slow
@pytest.mark.parametrize("strips", ["/", ""])
def test_in_chromium(desk, browse, strips):
    server = behind_nginx(desk, strips)
    organiser = browse(server.link, server.address, ignore_https_errors=True)
    organiser.get_by_label("Invite these people").fill("ann")
    organiser.get_by_role("button", name="Invite", exact=True).dblclick()
    expect(organiser.locator("#links")).to_contain_text(f"{server.address}/enter#")
    link = organiser.inner_text("#links").split()[-1]
    ann = browse(link, server.address, ignore_https_errors=True)
    ann.get_by_role("button", name="Submit this code").click()
    expect(ann.locator("#versions")).to_contain_text("version 1 came", timeout=90_000)
    assert [(cookie["secure"], cookie["path"]) for cookie in ann.context.cookies()] == [(True, "/arena")]
    for name, words in {
        "My feedback": "Match",
        "Rules": "Pok",
        "Board": "ann",
        "Projector": server.address,
    }.items():
        ann.get_by_role("link", name=name, exact=True).click()
        expect(ann.locator("main")).to_contain_text(words)
    desk.env |= {
        "ARENA_TOKEN": link.rpartition("#")[2],
        "SSL_CERT_FILE": str(desk / "cert.pem"),
        "no_proxy": "*",
    }
    assert (
        "version 2" in desk.arena("submit", desk.write("mine.py", betting(20)), "--to", server.address).stdout
    )
    server.stop()


@pytest.mark.slow
def test_in_firefox(desk):
    options = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(needed("firefox"))
    options.accept_insecure_certs = True
    options.add_argument("--headless")
    service = webdriver.FirefoxService(needed("geckodriver"))
    server = behind_nginx(desk, "/")
    with webdriver.Firefox(options, service) as firefox:
        firefox.implicitly_wait(30)

        def find(selector):
            return firefox.find_element("css selector", selector)

        def click(selector):
            find(selector).click()
            return True

        # A live page may be redrawn between finding an element and using it.
        live = WebDriverWait(firefox, 30, ignored_exceptions=[StaleElementReferenceException])

        firefox.get(f"{server.address}/enter")
        find("[name=name]").send_keys("ann")
        find("[name=code]").send_keys("mango", webdriver.Keys.ENTER)
        live.until(lambda _: click("#monaco .view-line"))
        webdriver.ActionChains(firefox).send_keys(
            webdriver.Keys.END, " # mine", webdriver.Keys.ESCAPE
        ).perform()
        click("#try")
        find("#tried #felt")
        firefox.execute_script("document.getElementById('edit').requestSubmit()")  # while the page scrolls
        find(".receipt.accepted")
        assert find("#source").get_property("value").splitlines()[0].endswith(" # mine")
        firefox.get(server.address + "/")
        live.until(lambda _: click("[data-bot=ann] a"))
        assert live.until(lambda _: find("#view h2").text) == "ann"
        firefox.get(f"{server.address}/projector")
        assert live.until(lambda _: find("#watching li").is_displayed())
    server.stop()
